// A fleet on a real API server with no kube-controller-manager, for measuring the controller's own work.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { builtIn, connect } from '@yurt-toolkit/cluster';
import { isObserved, type LiveObject } from '@yurt-toolkit/core/live';
import PQueue from 'p-queue';
import { catalogueFiles } from '../controller/edgex.js';
import { installCrds, TestController } from '../controller/harness.js';
import { TestNamespace } from '../controller/namespace.js';
import { nodePool, template } from '../controller/resources.js';
import { rolloutCrds } from '../controller/rollouts.js';
import { TestCluster } from '../harness/cluster.js';

export interface Pools {
  readonly cluster: TestCluster;
  readonly ns: TestNamespace;
  readonly pools: readonly string[];
}

export interface Fleet extends Pools {
  readonly controller: TestController;
}

export type Named = Parameters<TestNamespace['get']>[0];

export const container = {
  ports: [{ name: 'http', containerPort: 8080 }],
  env: [{ name: 'MODE', value: 'edge' }],
  readinessProbe: { httpGet: { path: '/ready', port: 'http' } },
  resources: { requests: { cpu: '100m', memory: '64Mi' }, limits: { memory: '128Mi' } },
};
export const deploymentTemplate = template(container);

export function poolNames(size: number): string[] {
  return Array.from({ length: size }, (_, index) => `pool-${index}`);
}

/** As many at once as the controller sends for one resource. */
export function inParallel<T>(items: readonly T[], work: (item: T) => Promise<unknown>) {
  return new PQueue({ concurrency: 16 }).addAll(items.map((item) => () => work(item)));
}

/** Gives the work a new cluster with this many pools, labelled `fleet: shops` and `quarter: 0` to `3`. */
export async function withPools<T>(size: number, work: (pools: Pools) => Promise<T>): Promise<T> {
  const cluster = await TestCluster.start();
  try {
    await installCrds(cluster, rolloutCrds);
    const ns = await TestNamespace.open(cluster);
    const pools = poolNames(size);
    await inParallel([...pools.entries()], ([index, name]) =>
      ns.create(nodePool(name, { fleet: 'shops', quarter: String(index % 4) })),
    );
    return await work({ cluster, ns, pools });
  } finally {
    await cluster.stop();
  }
}

/** The same, with a controller. */
export function withFleet<T>(size: number, work: (fleet: Fleet) => Promise<T>): Promise<T> {
  return withPools(size, async (pools) =>
    work({ ...pools, controller: await startController(pools) }),
  );
}

export function startController({ cluster }: Pools): Promise<TestController> {
  for (const [name, text] of Object.entries(catalogueFiles()))
    writeFileSync(join(cluster.folder, name), text);
  return TestController.start(cluster, [
    '--leader-elect=false',
    '--controllers=yurtappset,yurtappdaemon,platformadmin',
    `--edgex-catalogue=${cluster.folder}`,
  ]);
}

export function cpuSeconds(controller: TestController): Promise<number> {
  return controller.metric('process_cpu_seconds_total');
}

/** The most resident memory that a process has had so far. Only Linux tells it. */
export function peakMebibytes({ pid }: { readonly pid?: number }): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

/** By the server's own count, for the kinds that a controller uses. Deployments' status is not its work. */
export async function requestsTo(cluster: TestCluster): Promise<number> {
  const kinds =
    'deployments|controllerrevisions|yurtappsets|nodepools|rolloutplans|nodes|pods|events';
  const { body } = await cluster.request('GET', '/metrics');
  return (body as string)
    .split('\n')
    .filter((line) => new RegExp(`^apiserver_request_total.*,resource="(${kinds})"`).test(line))
    .filter((line) => !/resource="deployments".*subresource="status"/.test(line))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

export async function untilTrue(
  condition: () => Promise<boolean>,
  milliseconds = 300,
): Promise<void> {
  do await sleep(milliseconds);
  while (!(await condition()));
}

/** Whether the controller calls the resource's present spec ready. */
export async function isReady({ ns }: Pools, resource: Named): Promise<boolean> {
  const { metadata, status = {} } = await ns.get(resource);
  const { observedGeneration = metadata.generation, conditions = [] } = status;
  const ready = conditions.find(({ type }) => type === 'Ready');
  return observedGeneration === metadata.generation && ready?.status === 'True';
}

export function reportPods({ ns }: Pools, deployment: LiveObject, ready: number) {
  const counts = {
    replicas: 1,
    updatedReplicas: 1,
    readyReplicas: ready,
    availableReplicas: ready,
  };
  const status = { observedGeneration: deployment.metadata.generation, ...counts };
  return ns.patch(deployment, { status }, '/status');
}

/** Reports each Deployment as ready as soon as it is written, for as long as the work takes. */
export async function whileReady<T>(fleet: Pools, work: () => Promise<T>): Promise<T> {
  const client = await connect({ kubeconfig: fleet.cluster.kubeconfig });
  const stop = new AbortController();
  const queue = new PQueue({ concurrency: 16 });
  const reporting = (async () => {
    for await (const event of client.watch(builtIn.deployments, { signal: stop.signal })) {
      if (event.type === 'FAILED') continue;
      for (const object of event.type === 'LISTED' ? event.items : [event.object]) {
        if (!isObserved(object)) void queue.add(() => reportPods(fleet, object, 1));
      }
    }
  })().catch((error) => {
    if (!stop.signal.aborted) throw error;
  });
  try {
    return await work();
  } finally {
    stop.abort();
    await reporting;
    await queue.onIdle();
    client.close();
  }
}
