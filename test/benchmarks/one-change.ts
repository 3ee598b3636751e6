// What one change costs the controller, among 1,000 pools and among 100.
import { setTimeout as sleep } from 'node:timers/promises';
import { convert } from '@yurt-toolkit/core/kinds';
import type { Resource } from '@yurt-toolkit/schemas';
import { named, platformAdmin } from '../controller/edgex.js';
import { deployments, poolLabel } from '../controller/namespace.js';
import {
  alphaSet,
  beta,
  betaSet,
  daemon,
  nodePool,
  topologyPool,
} from '../controller/resources.js';
import { following, plansPath, rolloutPlan, setOnline } from '../controller/rollouts.js';
import {
  cpuSeconds,
  type Fleet,
  inParallel,
  isReady,
  type Named,
  reportPods,
  untilTrue,
  whileReady,
  withFleet,
} from './fleet.js';
import type { Row } from './rows.js';

/** Makes one change and waits for its effect, so that no two share a pass. */
type Change = (fleet: Fleet, round: number) => Promise<unknown>;

const shops = { fleet: 'shops' };
const site = 'pool-7';

function resourcesFor(pools: readonly string[]): Record<string, Named> {
  const selecting = { nodepoolSelector: { matchLabels: shops } };
  const bySize = ['small', 'large'].map((size, index) => ({
    nodepoolSelector: { matchLabels: { size } },
    tweaks: { replicas: index + 1 },
  }));
  const topology = alphaSet(pools.map((pool) => topologyPool(pool))) as Resource;
  return {
    selecting: betaSet(selecting, undefined, bySize),
    // Its one component is a set that names every pool, with a tweak for each.
    admin: platformAdmin('admin', { version: 'odesa', nodepools: pools }),
    alpha: convert(topology, beta) as Named,
    staged: following('shops', betaSet(selecting)),
    daemon: daemon(shops),
  };
}

function owner(name: string): Named {
  const kind = { daemon: daemon(shops), admin: platformAdmin(name, {}) }[name] ?? betaSet({});
  return named(kind, name);
}

/** The controller gathers changes for 100 ms. */
const passMilliseconds = 140;
const untilDone = (condition: () => Promise<boolean>) => untilTrue(condition, passMilliseconds);

async function workloadsIn({ cluster, ns }: Fleet, pool: string) {
  const path = `${ns.path(deployments)}?labelSelector=${poolLabel}=${pool}&resourceVersion=0`;
  const { items } = (await cluster.request('GET', path)).body;
  return Object.fromEntries(
    items.map((item) => [item.metadata.ownerReferences[0].name, { ...deployments, ...item }]),
  );
}

const annotateSpare: Change = async ({ ns }, round) => {
  await ns.patch(nodePool('spare'), { metadata: { annotations: { note: String(round) } } });
  await sleep(passMilliseconds);
};

const resize: Change = async (fleet, round) => {
  const [size, replicas] = round % 2 ? ['small', 1] : ['large', 2];
  await fleet.ns.patch(nodePool(site), { metadata: { labels: { size } } });
  await untilDone(
    async () => (await workloadsIn(fleet, site)).selecting.spec.replicas === replicas,
  );
};

function flipStatus(name: string, set = name): Change {
  return async (fleet, round) => {
    await reportPods(fleet, (await workloadsIn(fleet, site))[set], round % 2);
    await untilDone(async () => (await isReady(fleet, owner(name))) === (round % 2 === 1));
  };
}

const countIn = async (fleet: Fleet, pool: string) =>
  Object.keys(await workloadsIn(fleet, pool)).length;

const join: Change = async (fleet, round) => {
  await fleet.ns.create(nodePool(`new-${round}`, shops));
  await untilDone(async () => (await countIn(fleet, `new-${round}`)) === 3);
};

const leave: Change = async (fleet, round) => {
  await fleet.ns.delete(nodePool(`new-${round}`));
  await untilDone(async () => (await countIn(fleet, `new-${round}`)) === 0);
};

/** With the number of rounds, of which the first quarter only warms up. */
const changes: Record<string, [Change, number]> = {
  'A pool that nothing selects changes': [annotateSpare, 40],
  "The status of a set's workload changes": [flipStatus('selecting'), 40],
  'The same, of a v1alpha1 set': [flipStatus('alpha'), 40],
  'The same, of a set with a rollout plan': [flipStatus('staged'), 40],
  'The same, of a daemon': [flipStatus('daemon'), 40],
  'The same, of a PlatformAdmin': [flipStatus('admin', 'admin-edgex-redis'), 40],
  'A new label scales one pool': [resize, 40],
  'A pool joins': [join, 20],
  // Each removal waits for two seconds, and more than a tenth of the pools would be held.
  'A pool leaves': [leave, 8],
};

export function measureOneChange(): Promise<Row[]> {
  return withFleet(100, (small) =>
    withFleet(1000, async (large) => {
      await Promise.all([small, large].map(deploy));
      // V8 collects the garbage of that work once the process has been quiet for some seconds.
      await sleep(15_000);
      const rows: Row[] = [];
      for (const [work, [change, rounds]] of Object.entries(changes)) {
        // Side by side, so that a slow spell falls on both alike.
        const [figure, ours] = await Promise.all(
          [small, large].map((fleet) => millisecondsFor(fleet, change, rounds)),
        );
        rows.push({ work, unit: 'ms', ours, against: { name: '100 pools', figure }, bar: 1.5 });
      }
      return rows;
    }),
  );
}

async function deploy(fleet: Fleet): Promise<void> {
  const { cluster, ns, pools } = fleet;
  await ns.create(nodePool('spare'));
  await inParallel(pools, (pool) => setOnline(cluster, pool, true));
  await cluster.request('POST', plansPath, rolloutPlan('shops', { stages: [{ name: 'all' }] }));
  await whileReady(fleet, async () => {
    for (const [name, resource] of Object.entries(resourcesFor(pools))) {
      await ns.create({ ...resource, metadata: { ...resource.metadata, name } });
      await untilTrue(() => isReady(fleet, owner(name)));
    }
  });
}

async function millisecondsFor(fleet: Fleet, change: Change, rounds: number): Promise<number> {
  const settled = async () => {
    await sleep(700);
    return cpuSeconds(fleet.controller);
  };
  const warmUps = rounds / 4;
  for (let round = 0; round < warmUps; round++) await change(fleet, round);
  const before = await settled();
  for (let round = warmUps; round < rounds; round++) await change(fleet, round);
  return (((await settled()) - before) * 1000) / (rounds - warmUps);
}
