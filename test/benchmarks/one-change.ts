// What one change costs the controller, among 1,000 pools and among 100.
import { setTimeout as sleep } from 'node:timers/promises';
import { betaSet, daemon, nodePool } from '../controller/resources.js';
import { cpuSeconds, type Fleet, reportPods, untilTrue, whileReady, withFleet } from './fleet.js';
import type { Row } from './rows.js';

const [warmUps, changes] = [20, 60];
const shops = { fleet: 'shops' };
const tweaks = [{ nodepoolSelector: { matchLabels: { size: 'large' } }, tweaks: { replicas: 2 } }];
const resources = [
  ...['a', 'b', 'c', 'd'].map((name) => ({
    ...betaSet(
      { nodepoolSelector: { matchLabels: shops } },
      undefined,
      name === 'a' ? tweaks : undefined,
    ),
    metadata: { name },
  })),
  daemon(shops),
];

export async function measureOneChange(): Promise<Row[]> {
  const small = await withFleet(100, measure);
  const large = await withFleet(1000, measure);
  return Object.entries(large).map(([work, ours]) => ({
    work: `${work}, among 1,000 pools: CPU`,
    unit: 'ms',
    ours,
    against: { name: '100 pools', figure: small[work] },
    bar: 1.5,
  }));
}

async function measure(fleet: Fleet): Promise<Record<string, number>> {
  const { ns, controller } = fleet;
  const spare = await ns.create(nodePool('spare'));
  await whileReady(fleet, async () => {
    for (const resource of resources) {
      await ns.create(resource);
      await untilTrue(async () => (await ns.condition(resource, 'Ready'))?.status === 'True');
    }
  });
  const workloadOf = async (owner: string) => {
    const path = `${ns.path({ apiVersion: 'apps/v1', kind: 'Deployment' })}?labelSelector=apps.openyurt.io/pool-name=pool-7`;
    const { items } = (await fleet.cluster.request('GET', path)).body;
    const found = items.find(({ metadata }) => metadata.ownerReferences[0].name === owner);
    return { apiVersion: 'apps/v1', kind: 'Deployment', ...found };
  };
  const [ofSet, ofDaemon] = [await workloadOf('b'), await workloadOf('web')];

  /** Each change gets a pass of its own. */
  const millisecondsFor = async (change: (round: number) => Promise<unknown>) => {
    let before = 0;
    for (let round = 0; round < warmUps + changes; round++) {
      if (round === warmUps) before = await settled();
      await change(round);
      await sleep(400);
    }
    return (((await settled()) - before) * 1000) / changes;
  };
  const settled = async () => {
    await sleep(2000);
    return cpuSeconds(controller);
  };
  return {
    'A pool that nothing selects changes': await millisecondsFor((round) =>
      ns.patch(spare, { metadata: { annotations: { note: String(round) } } }),
    ),
    'A new label scales one pool': await millisecondsFor((round) =>
      ns.patch(nodePool('pool-8'), { metadata: { labels: { size: round % 2 ? null : 'large' } } }),
    ),
    "The status of a set's workload changes": await millisecondsFor((round) =>
      reportPods(fleet, ofSet, round % 2),
    ),
    "The status of a daemon's workload changes": await millisecondsFor((round) =>
      reportPods(fleet, ofDaemon, round % 2),
    ),
  };
}
