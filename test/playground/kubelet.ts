import type { TestCluster } from '../harness/cluster.js';

interface Pod {
  metadata: { name: string; namespace: string; uid: string };
  spec: { containers: { name: string; image: string }[] };
  status: { containerStatuses?: unknown };
}

/** Registers a node in a pool. */
export async function addNode(
  cluster: TestCluster,
  name: string,
  pool: string,
  isReady = true,
): Promise<void> {
  const metadata = { name, labels: { 'apps.openyurt.io/nodepool': pool } };
  const status = { conditions: [{ type: 'Ready', status: isReady ? 'True' : 'Unknown' }] };
  const created = await cluster.request('POST', '/api/v1/nodes', { metadata, status });
  if (created.status !== 201) throw new Error(created.body.message);
  // The API server taints every new node as not ready.
  await cluster.request('PATCH', `/api/v1/nodes/${name}`, { spec: { taints: null } });
}

/**
 * Reports every pending pod as running and ready, unless an image of it has the tag `bad`. It stays
 * on no node, so it is deleted at once.
 */
export async function startPendingPods(cluster: TestCluster): Promise<void> {
  const { body } = await cluster.request('GET', '/api/v1/pods?fieldSelector=status.phase=Pending');
  const now = new Date().toISOString();
  for (const { metadata, spec, status: reported } of (body.items ?? []) as Pod[]) {
    const path = `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/status`;
    // A StatefulSet's next pod has the same name.
    const report = (status: object) =>
      cluster.request('PATCH', path, { metadata: { uid: metadata.uid }, status });
    if (spec.containers.some(({ image }) => image.endsWith(':bad'))) {
      if (!reported.containerStatuses) await report(unpullable(spec));
      continue;
    }
    const running = { ready: true, restartCount: 0, state: { running: { startedAt: now } } };
    const status = {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: now }],
      containerStatuses: spec.containers.map(({ name, image }) => ({ name, image, ...running })),
    };
    await report(status);
  }
}

function unpullable({ containers }: Pod['spec']): object {
  const containerStatuses = containers.map(({ name, image }) => {
    const waiting = { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}"` };
    return { name, image, ready: false, restartCount: 0, state: { waiting } };
  });
  return { containerStatuses };
}
