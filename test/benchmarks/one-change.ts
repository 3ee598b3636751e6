// What one change costs the controller, among 1,000 pools and among 100.
import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { betaSet, daemon, nodePool } from '../controller/resources.js';
import { cpuSeconds, type Fleet, reportPods, untilTrue, whileReady, withFleet } from './fleet.js';
import type { Row } from './rows.js';

const [warmUps, changes] = [15, 40];
const shops = { fleet: 'shops' };
const tweaks = ['small', 'large'].map((size, index) => ({
  nodepoolSelector: { matchLabels: { size } },
  tweaks: { replicas: index + 1 },
}));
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
  const [scaled, ofSet, ofDaemon] = await Promise.all(['a', 'b', 'web'].map(workloadOf));

  /** Each change waits for its effect, so that no two share a pass. */
  const millisecondsFor = async (change: (round: number) => Promise<unknown>) => {
    let before = 0;
    for (let round = 0; round < warmUps + changes; round++) {
      if (round === warmUps) before = await settled();
      await change(round);
      await sleep(300);
    }
    return (((await settled()) - before) * 1000) / changes;
  };
  const settled = async () => {
    await sleep(2000);
    return cpuSeconds(controller);
  };
  const resize = async (round: number) => {
    const [size, replicas] = round % 2 ? ['small', 1] : ['large', 2];
    await ns.patch(nodePool('pool-7'), { metadata: { labels: { size } } });
    await untilTrue(async () => (await ns.get(scaled)).spec.replicas === replicas);
  };
  const flip =
    (workload: LiveObject, owner: (typeof resources)[number]) => async (round: number) => {
      await reportPods(fleet, workload, round % 2);
      const expected = round % 2 ? 'True' : 'False';
      await untilTrue(async () => (await ns.condition(owner, 'Ready')).status === expected);
    };
  return {
    'A pool that nothing selects changes': await millisecondsFor((round) =>
      ns.patch(spare, { metadata: { annotations: { note: String(round) } } }),
    ),
    'A new label scales one pool': await millisecondsFor(resize),
    "The status of a set's workload changes": await millisecondsFor(flip(ofSet, resources[1])),
    "The status of a daemon's workload changes": await millisecondsFor(
      flip(ofDaemon, resources[4]),
    ),
  };
}
