// A fleet on a real API server with no kube-controller-manager, for measuring the controller's own work.
import { setTimeout as sleep } from 'node:timers/promises';
import { builtIn, connect } from '@yurt-toolkit/cluster';
import { isObserved, type LiveObject } from '@yurt-toolkit/core/live';
import PQueue from 'p-queue';
import { installCrds, TestController } from '../controller/harness.js';
import { TestNamespace } from '../controller/namespace.js';
import { nodePool } from '../controller/resources.js';
import { rolloutCrds } from '../controller/rollouts.js';
import { TestCluster } from '../harness/cluster.js';

export interface Fleet {
  readonly cluster: TestCluster;
  readonly ns: TestNamespace;
  readonly pools: readonly string[];
  readonly controller: TestController;
}

export function inParallel<T>(items: readonly T[], work: (item: T) => Promise<unknown>) {
  return new PQueue({ concurrency: 16 }).addAll(items.map((item) => () => work(item)));
}

/** Gives the work a new cluster with this many pools, labelled `fleet: shops` and `quarter: 0` to `3`. */
export async function withFleet<T>(size: number, work: (fleet: Fleet) => Promise<T>): Promise<T> {
  const cluster = await TestCluster.start();
  let controller: TestController | undefined;
  try {
    await installCrds(cluster, rolloutCrds);
    const ns = await TestNamespace.open(cluster);
    const pools = Array.from({ length: size }, (_, index) => `pool-${index}`);
    await inParallel([...pools.entries()], ([index, name]) =>
      ns.create(nodePool(name, { fleet: 'shops', quarter: String(index % 4) })),
    );
    const flags = ['--leader-elect=false', '--controllers=yurtappset,yurtappdaemon'];
    controller = await TestController.start(cluster, flags);
    return await work({ cluster, ns, pools, controller });
  } finally {
    await controller?.kill();
    await cluster.stop();
  }
}

export function cpuSeconds(controller: TestController): Promise<number> {
  return controller.metric('process_cpu_seconds_total');
}

export async function untilTrue(condition: () => Promise<boolean>): Promise<void> {
  do await sleep(300);
  while (!(await condition()));
}

export function reportPods({ ns }: Fleet, deployment: LiveObject, ready: number) {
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
export async function whileReady<T>(fleet: Fleet, work: () => Promise<T>): Promise<T> {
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
