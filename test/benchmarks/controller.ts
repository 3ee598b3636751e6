// One YurtAppSet over many pools beside bare creates, and the weight of the controller's process.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtIn, connect } from '@yurt-toolkit/cluster';
import { createScope, render } from '@yurt-toolkit/core/kinds';
import { newestKubernetes, type Resource } from '@yurt-toolkit/schemas';
import type { TestController } from '../controller/harness.js';
import { deployments, revisions, TestNamespace } from '../controller/namespace.js';
import { betaSet, daemon, template } from '../controller/resources.js';
import { following, plansPath, rolloutPlan, setOnline } from '../controller/rollouts.js';
import { pluginFile } from '../harness/plugin.js';
import {
  container,
  cpuSeconds,
  deploymentTemplate,
  type Fleet,
  inParallel,
  isReady,
  type Named,
  peakMebibytes,
  type Pools,
  startController,
  untilTrue,
  whileReady,
  withFleet,
  withPools,
} from './fleet.js';
import { median, type Row, secondsFor } from './rows.js';
import { timeInTurns } from './usage.js';

/** Each set is also one round. */
const setCount = 5;
const etcdLimitKibibytes = 1536;
const set = betaSet({ nodepoolSelector: {} }, { deploymentTemplate });

export function measureController(): Promise<Row[]> {
  // A server speeds up as it warms, so each side has its own, and they take turns.
  return withPools(1000, (bare) =>
    withFleet(1000, async (fleet) => {
      const times = { ours: [] as number[], bare: [] as number[] };
      for (let round = 0; round < setCount; round++) {
        times.ours.push(await secondsToCreate(await inNewNamespace(fleet)));
        times.bare.push(await secondsForBareCreates(await inNewNamespace(bare)));
      }
      const peak = peakMebibytes(fleet.controller.process);
      const restarted = peakMebibytes((await restart(fleet, setCount)).process);
      const against = { name: 'bare creates', figure: median(times.bare) };
      return [
        {
          work: 'One set over 1,000 pools',
          unit: 's',
          ours: median(times.ours),
          against,
          bar: 1.5,
        },
        { work: 'Memory with 5,000 workloads', unit: 'MiB', ours: peak, bar: 250 },
        { work: 'The same after a restart', unit: 'MiB', ours: restarted, bar: 250 },
      ];
    }),
  );
}

/** One round, since it takes minutes. */
export async function measureLargeFleet(): Promise<Row[]> {
  const size = Number(process.env.YURT_TEST_POOLS ?? 10_000);
  const other = await withPools(size, async (pools) => {
    const seconds = await secondsForBareCreates(pools);
    return { seconds, daemonSize: await sizeOfDaemon(await inNewNamespace(pools)) };
  });
  return withFleet(size, async (fleet) => {
    const { controller } = fleet;
    const rows: Row[] = [];
    const noteMemory = (work: string, { process } = controller) =>
      rows.push({ work, unit: 'MiB', ours: peakMebibytes(process), bar: 400 });

    const before = await cpuSeconds(controller);
    const against = { name: 'bare creates', figure: other.seconds };
    const work = `One set over ${size.toLocaleString('en')} pools`;
    rows.push({ work, unit: 's', ours: await secondsToCreate(fleet), against, bar: 1.3 });
    rows.push({ work: 'Its CPU', unit: 's', ours: (await cpuSeconds(controller)) - before });
    noteMemory('Memory until then');
    await editTweak(fleet);
    noteMemory('Memory until a tweak is edited');
    await rollOut(fleet);
    noteMemory('Memory until a rollout has ended');
    noteMemory('Memory after a restart', await restart(fleet, 1));

    rows.push(...(await measureCommands(fleet)));

    const sizes = { set: await largestObject(fleet, set), daemon: other.daemonSize };
    for (const [kind, ours] of Object.entries(sizes)) {
      rows.push({
        work: `The largest object of a ${kind}`,
        unit: 'KiB',
        ours,
        bar: etcdLimitKibibytes,
      });
    }
    return rows;
  });
}

async function inNewNamespace<T extends Pools>(pools: T): Promise<T> {
  return { ...pools, ns: await TestNamespace.open(pools.cluster) };
}

async function untilObserved({ ns }: Pools, resource: Named): Promise<void> {
  await untilTrue(async () => {
    const { metadata, status } = await ns.get(resource);
    return status.observedGeneration === metadata.generation;
  }, 50);
}

async function secondsToCreate(fleet: Fleet): Promise<number> {
  const seconds = await secondsFor(async () => untilObserved(fleet, await fleet.ns.create(set)));
  const { status } = await fleet.ns.get(set);
  if (status.totalWorkloads !== fleet.pools.length) throw new Error('A pool has no workload.');
  return seconds;
}

async function secondsForBareCreates({ cluster, ns, pools }: Pools): Promise<number> {
  const named = betaSet({ pools }, { deploymentTemplate });
  const resource = { ...named, metadata: { name: 'web', namespace: ns.name } } as Resource;
  const target = { openyurt: 'embedded', kubernetes: newestKubernetes } as const;
  const { objects } = render(resource, createScope([]), target);
  const client = await connect({ kubeconfig: cluster.kubeconfig });
  try {
    return await secondsFor(() =>
      inParallel(objects, ({ object }) => client.create(builtIn.deployments, object)),
    );
  } finally {
    client.close();
  }
}

async function editTweak(fleet: Fleet): Promise<void> {
  const workloadTweaks = [{ pools: ['pool-0'], tweaks: { replicas: 1 } }];
  await untilObserved(fleet, await fleet.ns.patch(set, { spec: { workload: { workloadTweaks } } }));
}

/** All pools start at once, so that every workload holds both its templates at the same time. */
async function rollOut(fleet: Fleet): Promise<void> {
  const { cluster, ns, pools } = fleet;
  await inParallel(pools, (pool) => setOnline(cluster, pool, true));
  const stages = [{ name: 'all', maxConcurrent: '100%' }];
  await cluster.request('POST', plansPath, rolloutPlan('shops', { stages, deadline: '24h' }));
  const next = { deploymentTemplate: template({ ...container, image: 'nginx:1.28' }) };
  await untilObserved(fleet, await ns.patch(set, following('shops', betaSet({}, next))));
  await whileReady(fleet, () => untilTrue(() => isReady(fleet, set)));
}

/** Gives the new controller once it has looked at this many sets. */
async function restart(fleet: Fleet, sets: number): Promise<TestController> {
  await fleet.controller.stop();
  const controller = await startController(fleet);
  const passes = 'controller_runtime_reconcile_total{controller="yurtappset",result="success"';
  await untilTrue(async () => (await controller.metric(passes)) >= sets);
  return controller;
}

/** They have no bar: compare a run with fewer pools. */
async function measureCommands({ cluster, ns, pools }: Fleet): Promise<Row[]> {
  const { spec, metadata } = await ns.get(set);
  const same = {
    ...set,
    metadata: { name: metadata.name, annotations: metadata.annotations },
    spec,
  };
  const [sameFile, editedFile] = ['same', 'edited'].map((name) =>
    join(cluster.folder, `${name}.yaml`),
  );
  writeFileSync(sameFile, JSON.stringify(same));
  writeFileSync(editedFile, JSON.stringify(same).replace('nginx:1.28', 'nginx:1.29'));
  const job = (...args: string[]) => ({
    command: [
      process.execPath,
      pluginFile,
      ...args,
      '-n',
      ns.name,
      '--kubeconfig',
      cluster.kubeconfig,
    ],
    expected: new RegExp(`\\b${pools.length.toLocaleString('en').replace(',', ',?')}\\b`),
  });
  const jobs = {
    status: job('status', 'yurtappset/web'),
    diff: job('diff', '--force-conflicts', '-f', editedFile),
    'apply --wait': { ...job('apply', '--wait', '-f', sameFile), expected: /web ready/ },
  };
  const times = Object.entries(await timeInTurns(jobs, 1));
  return times.map(([name, { cpu }]) => ({ work: `\`${name}\`, CPU`, unit: 's', ours: cpu }));
}

async function sizeOfDaemon(pools: Pools): Promise<number> {
  await startController(pools);
  const resource = await pools.ns.create(daemon({ fleet: 'shops' }, { deploymentTemplate }));
  await untilObserved(pools, resource);
  return largestObject(pools, resource);
}

/** In KiB of JSON, among a resource, its revisions and its workloads. */
async function largestObject({ ns, pools }: Pools, resource: Named): Promise<number> {
  const workloads = await ns.list(deployments);
  if (workloads.length !== pools.length) throw new Error('A pool has no workload.');
  const objects = [await ns.get(resource), ...(await ns.list(revisions)), ...workloads];
  return Math.max(...objects.map((object) => JSON.stringify(object).length)) / 1024;
}
