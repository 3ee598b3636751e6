// What a staged rollout costs the controller, over 2,000 pools and over 200.
import { betaSet, newTemplate, template } from '../controller/resources.js';
import { following, imageOf, plansPath, rolloutPlan, setOnline } from '../controller/rollouts.js';
import {
  cpuSeconds,
  type Fleet,
  inParallel,
  isReady,
  requestsTo,
  untilTrue,
  whileReady,
  withFleet,
} from './fleet.js';
import type { Row } from './rows.js';

/** The same for both sizes, so that ten times the pools take ten times the passes. */
const maxConcurrent = 10;
const stages = [
  { name: 'canary', pools: ['pool-0'] },
  { name: 'north', nodepoolSelector: { matchLabels: { quarter: '0' } }, maxConcurrent },
  { name: 'rest', maxConcurrent },
];

export async function measureRollout(): Promise<Row[]> {
  const small = await withFleet(200, (fleet) => whileReady(fleet, () => rollOut(fleet)));
  const large = await withFleet(2000, (fleet) => whileReady(fleet, () => rollOut(fleet)));
  const row = (work: string, unit: Row['unit'], key: keyof typeof small): Row => ({
    work,
    unit,
    ours: large[key],
    against: { name: '200 pools', figure: small[key] },
    bar: 11,
  });
  return [
    row('A rollout over 2,000 pools: CPU', 's', 'cpu'),
    row('A rollout over 2,000 pools: requests', '', 'requests'),
  ];
}

async function rollOut(fleet: Fleet) {
  const { cluster, ns, pools, controller } = fleet;
  await inParallel(pools, (pool) => setOnline(cluster, pool, true));
  await cluster.request('POST', plansPath, rolloutPlan('shops', { stages }));
  const set = following('shops', betaSet({ nodepoolSelector: {} }));
  await ns.create(set);
  await untilTrue(() => isReady(fleet, set));
  await controller.idle();

  const before = { cpu: await cpuSeconds(controller), requests: await requestsTo(cluster) };
  let own = 1;
  await ns.patch(set, newTemplate(set, template({ image: 'nginx:1.28' })));
  await untilTrue(() => (own++, isReady(fleet, set)));
  const cpu = (await cpuSeconds(controller)) - before.cpu;
  const requests = (await requestsTo(cluster)) - before.requests - own;
  const updated = Object.values(await ns.byPool()).filter((each) => imageOf(each) === 'nginx:1.28');
  if (updated.length !== pools.length) throw new Error('The rollout did not reach every pool.');
  return { cpu, requests };
}
