// One YurtAppSet over many pools beside bare creates, and the weight of the controller's process.
import { setTimeout as sleep } from 'node:timers/promises';
import { builtIn, type ClusterClient, connect } from '@yurt-toolkit/cluster';
import { createScope, render } from '@yurt-toolkit/core/kinds';
import { numberAt } from '@yurt-toolkit/core/model';
import { newestKubernetes, type Resource } from '@yurt-toolkit/schemas';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import PQueue from 'p-queue';
import { installCrds, TestController } from '../controller/harness.js';
import { beta, betaSet, nodePool, template } from '../controller/resources.js';
import { TestCluster } from '../harness/cluster.js';
import { run } from '../harness/process.js';
import { median, type Row, secondsFor } from './rows.js';

const poolCount = 1000;
/** Each set is also one round. */
const setCount = 5;
/** As many as the controller makes at once for one resource. */
const concurrency = 16;
export const poolNames = Array.from({ length: poolCount }, (_, index) => `pool-${index}`);
const sets = { apiVersion: beta, kind: 'YurtAppSet', plural: 'yurtappsets', namespaced: true };
export const deploymentTemplate = template({
  ports: [{ name: 'http', containerPort: 8080 }],
  env: [{ name: 'MODE', value: 'edge' }],
  readinessProbe: { httpGet: { path: '/ready', port: 'http' } },
  resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
});

const queue = new PQueue({ concurrency });

export async function measureController(): Promise<Row[]> {
  // A server speeds up as it warms, so each side has its own, and they take turns. The bare
  // creates' has no controller to slow it down.
  const clusters = [await TestCluster.start(), await TestCluster.start()];
  const [cluster] = clusters;
  const [client, bareClient] = await Promise.all(
    clusters.map(({ kubeconfig }) => connect({ kubeconfig })),
  );
  let controller: TestController | undefined;
  try {
    for (const each of clusters) await addPools(each);
    const times = { ours: [] as number[], bare: [] as number[] };
    let peak = 0;
    controller = await TestController.start(cluster);
    for (let round = 0; round < setCount; round++) {
      times.ours.push(await secondsToConverge(client, `set-${round}`));
      peak = Math.max(peak, await mebibytes(controller));
      times.bare.push(await secondsForBareCreates(bareClient, `set-${round}`));
    }
    await controller.stop();

    controller = await TestController.start(cluster);
    const passes = 'controller_runtime_reconcile_total\\{controller="yurtappset"';
    while (!((await metric(controller, passes)) >= setCount)) await sleep(200);
    const against = { name: 'bare creates', figure: median(times.bare) };
    return [
      { work: 'One set over 1,000 pools', unit: 's', ours: median(times.ours), against, bar: 1.5 },
      { work: 'Memory with 5,000 workloads', unit: 'MiB', ours: peak, bar: 250 },
      {
        work: 'The same after a restart',
        unit: 'MiB',
        ours: await mebibytes(controller),
        bar: 250,
      },
    ];
  } finally {
    client.close();
    bareClient.close();
    await controller?.kill();
    await Promise.all(clusters.map((each) => each.stop()));
  }
}

async function addPools(cluster: TestCluster): Promise<void> {
  const pools = '/apis/apps.openyurt.io/v1beta2/nodepools';
  await installCrds(cluster, buildCrds());
  await queue.addAll(poolNames.map((name) => () => cluster.request('POST', pools, nodePool(name))));
}

async function secondsToConverge(client: ClusterClient, namespace: string): Promise<number> {
  await client.create(builtIn.namespaces, { metadata: { name: namespace } });
  const metadata = { name: 'web', namespace };
  const set = { ...betaSet({ nodepoolSelector: {} }, { deploymentTemplate }), metadata };
  const total = async () =>
    numberAt(await client.get(sets, metadata), ['status', 'totalWorkloads']);
  return secondsFor(async () => {
    await client.create(sets, set);
    while ((await total()) !== poolCount) await sleep(50);
  });
}

async function secondsForBareCreates(client: ClusterClient, namespace: string): Promise<number> {
  await client.create(builtIn.namespaces, { metadata: { name: namespace } });
  const set = betaSet({ pools: poolNames }, { deploymentTemplate }) as Resource;
  const target = { openyurt: 'embedded', kubernetes: newestKubernetes } as const;
  const workloads = render(set, createScope([]), target).objects.map(({ object }) => ({
    ...object,
    metadata: { ...object.metadata, namespace },
  }));
  return secondsFor(() =>
    queue.addAll(workloads.map((workload) => () => client.create(builtIn.deployments, workload))),
  );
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
