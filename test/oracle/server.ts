import type { ApiResponse, TestCluster } from '../harness/cluster.js';
import type { Loose } from './seeds.js';

const longestHash = '6d4cf56db6';

/** Why the server refuses a workload, or a pod or claim that its controller would create. */
export async function refusalOf(
  cluster: TestCluster,
  workload: Loose,
): Promise<string | undefined> {
  const create = (path: string, object: unknown) =>
    cluster.request('POST', `${path}?dryRun=All&fieldValidation=Strict`, object);

  // Under another name, since the workload may exist.
  const name = workload.metadata.name.replace(/.$/, '0');
  const accepted = await create(collectionOf(workload), {
    ...workload,
    metadata: { ...workload.metadata, name },
  });
  if (accepted.status !== 201) return reasonOf(accepted);
  // Controllers work from the stored object, which has its defaults and lacks dropped fields.
  for (const child of childrenOf(accepted.body)) {
    const response = await create(collectionOf(child), child);
    if (response.status !== 201) return reasonOf(response);
  }
  return undefined;
}

export async function refusalOfUpdate(
  cluster: TestCluster,
  workload: Loose,
): Promise<string | undefined> {
  const response = await cluster.request('PUT', `${pathOf(workload)}?dryRun=All`, workload);
  return response.status === 200 ? undefined : reasonOf(response);
}

export async function whileStored(
  cluster: TestCluster,
  workload: Loose,
  action: () => Promise<void>,
): Promise<void> {
  const created = await cluster.request('POST', collectionOf(workload), workload);
  if (created.status !== 201) throw new Error(reasonOf(created));
  await action();
  await cluster.request('DELETE', pathOf(workload));
}

function collectionOf({ apiVersion, kind }: Loose): string {
  const root = apiVersion === 'v1' ? 'api' : 'apis';
  return `/${root}/${apiVersion}/namespaces/default/${kind.toLowerCase()}s`;
}

function pathOf(workload: Loose): string {
  return `${collectionOf(workload)}/${workload.metadata.name}`;
}

function reasonOf({ status, body }: ApiResponse): string {
  if (status !== 400 && status !== 422)
    throw new Error(`No verdict: ${status} ${JSON.stringify(body)}`);
  return body.message;
}

/** The pod of one replica, and then its claims. */
export function childrenOf(workload: Loose, replica = 0): Loose[] {
  return workload.kind === 'StatefulSet'
    ? childrenOfStatefulSet(workload, replica)
    : [podOfDeployment(workload, replica)];
}

function podOf({ metadata, spec }: Loose, name: string, addedLabels: object) {
  const { labels, annotations, finalizers } = metadata ?? {};
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels: { ...labels, ...addedLabels }, annotations, finalizers },
    // The ServiceAccount admission plugin would fill this in, where it is on.
    spec: { serviceAccountName: 'default', ...spec },
  };
}

function podOfDeployment({ metadata, spec }: Loose, replica: number) {
  return podOf(spec.template, `${metadata.name}-${longestHash}-${replica}`, {
    'pod-template-hash': longestHash,
  });
}

function childrenOfStatefulSet({ metadata, spec }: Loose, replica: number) {
  const ordinal = String((spec.ordinals?.start ?? 0) + replica);
  const name = `${metadata.name}-${ordinal}`;
  const pod = podOf(spec.template, name, {
    'controller-revision-hash': `${metadata.name}-${longestHash}`,
    'statefulset.kubernetes.io/pod-name': name,
    'apps.kubernetes.io/pod-index': ordinal,
  });
  const templates = new Map<string, Loose>(
    (spec.volumeClaimTemplates ?? []).map((template: Loose) => [
      template.metadata?.name ?? '',
      template,
    ]),
  );
  const claimed = [...templates.keys()].map((volume) => ({
    name: volume,
    persistentVolumeClaim: { claimName: `${volume}-${name}` },
  }));
  const others = (pod.spec.volumes ?? []).filter((volume: Loose) => !templates.has(volume.name));
  Object.assign(pod.spec, {
    hostname: name,
    subdomain: spec.serviceName,
    volumes: [...claimed, ...others],
  });

  const claims = [...templates].map(([volume, template]) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: {
      ...template.metadata,
      name: `${volume}-${name}`,
      namespace: metadata.namespace,
      labels: { ...template.metadata?.labels, ...spec.selector.matchLabels },
    },
    spec: template.spec,
  }));
  return [pod, ...claims];
}
