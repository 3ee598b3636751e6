// What a staged rollout costs the controller, over 2,000 pools and over 200.
import { betaSet, newTemplate, template } from '../controller/resources.js';
import { following, imageOf, plansPath, rolloutPlan, setOnline } from '../controller/rollouts.js';
import type { TestCluster } from '../harness/cluster.js';
import { cpuSeconds, type Fleet, inParallel, untilTrue, whileReady, withFleet } from './fleet.js';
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

async function rollOut({ cluster, ns, pools, controller }: Fleet) {
  await inParallel(pools, (pool) => setOnline(cluster, pool, true));
  await cluster.request('POST', plansPath, rolloutPlan('shops', { stages }));
  const set = following('shops', betaSet({ nodepoolSelector: {} }));
  const isReady = async () => {
    const { metadata, status } = await ns.get(set);
    const ready = status.conditions?.find(({ type }) => type === 'Ready');
    return status.observedGeneration === metadata.generation && ready?.status === 'True';
  };
  await ns.create(set);
  await untilTrue(isReady);
  await controller.idle();

  const before = { cpu: await cpuSeconds(controller), requests: await requestsTo(cluster) };
  let own = 1;
  await ns.patch(set, newTemplate(set, template({ image: 'nginx:1.28' })));
  await untilTrue(() => (own++, isReady()));
  const cpu = (await cpuSeconds(controller)) - before.cpu;
  const requests = (await requestsTo(cluster)) - before.requests - own;
  const updated = Object.values(await ns.byPool()).filter((each) => imageOf(each) === 'nginx:1.28');
  if (updated.length !== pools.length) throw new Error('The rollout did not reach every pool.');
  return { cpu, requests };
}

/** By the server's own count, for the kinds that the controller uses. Deployments' status is not its work. */
async function requestsTo(cluster: TestCluster): Promise<number> {
  const kinds =
    'deployments|controllerrevisions|yurtappsets|nodepools|rolloutplans|nodes|pods|events';
  const { body } = await cluster.request('GET', '/metrics');
  return (body as string)
    .split('\n')
    .filter((line) => new RegExp(`^apiserver_request_total.*,resource="(${kinds})"`).test(line))
    .filter((line) => !/resource="deployments".*subresource="status"/.test(line))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}
