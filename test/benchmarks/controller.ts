// Times one YurtAppSet over many pools beside bare creates, and weighs the controller's process.
// Build first, then run: npx tsx test/benchmarks/controller.ts [pools] [sets]
import { setTimeout as sleep } from 'node:timers/promises';
import { builtIn, connect, numberAt } from '@yurt-toolkit/cluster';
import { render } from '@yurt-toolkit/core/render';
import { createScope } from '@yurt-toolkit/core/scope';
import { newestKubernetes, type Resource } from '@yurt-toolkit/schemas';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import PQueue from 'p-queue';
import { installCrds, TestController } from '../controller/harness.js';
import { beta, betaSet, nodePool, template } from '../controller/resources.js';
import { TestCluster } from '../harness/cluster.js';
import { run } from '../harness/process.js';

const [poolCount = 1000, setCount = 5] = process.argv.slice(2).map(Number);
/** As many as the controller makes at once for one resource. */
const concurrency = 16;
const names = Array.from({ length: poolCount }, (_, index) => `pool-${index}`);
const sets = { apiVersion: beta, kind: 'YurtAppSet', plural: 'yurtappsets', namespaced: true };
const deploymentTemplate = template({
  ports: [{ name: 'http', containerPort: 8080 }],
  env: [{ name: 'MODE', value: 'edge' }],
  readinessProbe: { httpGet: { path: '/ready', port: 'http' } },
  resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
});

async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

async function metric(controller: TestController, name: string): Promise<number> {
  const text = await controller.probe('/metrics').then(
    (answer) => answer.text(),
    () => '',
  );
  return Number(new RegExp(`^${name}\\S* (\\S+)`, 'm').exec(text)?.[1]);
}

async function mebibytes(controller: TestController): Promise<number> {
  const { stdout } = await run('ps', ['-o', 'rss=', '-p', String(controller.process.pid)]);
  return Math.round(Number(stdout) / 1024);
}

// A server speeds up as it warms, so each side has its own, and they take turns. The bare creates'
// has no controller to slow it down.
const cluster = await TestCluster.start();
const bareCluster = await TestCluster.start();
const client = await connect({ kubeconfig: cluster.kubeconfig });
const bareClient = await connect({ kubeconfig: bareCluster.kubeconfig });
const queue = new PQueue({ concurrency });
const { objects } = render(
  betaSet({ pools: names }, { deploymentTemplate }) as Resource,
  createScope([]),
  {
    openyurt: 'embedded',
    kubernetes: newestKubernetes,
  },
);

async function secondsForBareCreates(namespace: string): Promise<number> {
  await bareClient.create(builtIn.namespaces, { metadata: { name: namespace } });
  const creates = objects.map(
    ({ object }) =>
      () =>
        bareClient.create(builtIn.deployments, {
          ...object,
          metadata: { ...object.metadata, namespace },
        }),
  );
  return secondsFor(() => queue.addAll(creates));
}

let controller: TestController | undefined;
try {
  const pools = '/apis/apps.openyurt.io/v1beta2/nodepools';
  for (const each of [cluster, bareCluster]) {
    await installCrds(each, buildCrds());
    await queue.addAll(names.map((name) => () => each.request('POST', pools, nodePool(name))));
  }

  const times = { ours: [] as number[], bare: [] as number[] };
  let peak = 0;
  controller = await TestController.start(cluster);
  for (let round = 0; round < setCount; round++) {
    const metadata = { name: 'web', namespace: `set-${round}` };
    await client.create(builtIn.namespaces, { metadata: { name: metadata.namespace } });
    const converge = async () => {
      await client.create(sets, {
        ...betaSet({ nodepoolSelector: {} }, { deploymentTemplate }),
        metadata,
      });
      const total = async () =>
        numberAt(await client.get(sets, metadata), ['status', 'totalWorkloads']);
      while ((await total()) !== poolCount) await sleep(50);
    };
    times.ours.push(await secondsFor(converge));
    peak = Math.max(peak, await mebibytes(controller));
    times.bare.push(await secondsForBareCreates(metadata.namespace));
    const [ours, bare] = [times.ours, times.bare].map((side) => side.at(-1)!.toFixed(2));
    console.error(`Set ${round + 1}: ${ours} s, bare creates ${bare} s, ${peak} MiB`);
  }
  await controller.stop();

  controller = await TestController.start(cluster);
  const passes = 'controller_runtime_reconcile_total\\{controller="yurtappset"';
  while (!((await metric(controller, passes)) >= setCount)) await sleep(200);
  const restarted = await mebibytes(controller);
  console.error(`After a restart: ${restarted} MiB`);
  await controller.stop();

  const [ours, bare] = [median(times.ours), median(times.bare)];
  console.log(
    `One set over ${poolCount} pools, median of ${setCount}: ${ours.toFixed(2)} s; bare creates ${bare.toFixed(2)} s; ratio ${(ours / bare).toFixed(2)} (bar: 1.5)`,
  );
  console.log(
    `RSS with ${poolCount * setCount} workloads: ${peak} MiB after creating them, ${restarted} MiB after a restart (bar: 250)`,
  );
} finally {
  client.close();
  bareClient.close();
  await controller?.kill();
  await Promise.all([cluster.stop(), bareCluster.stop()]);
}
