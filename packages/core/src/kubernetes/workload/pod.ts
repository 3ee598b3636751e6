import type { ObjectMeta, PodSpec } from '@yurt-toolkit/schemas';
import { isStatefulSet, type Workload } from './workload.js';

export interface Pod {
  readonly apiVersion: 'v1';
  readonly kind: 'Pod';
  readonly metadata: ObjectMeta;
  readonly spec: PodSpec;
}

const hash = '6d4cf56db6';
/** The server cuts a generated name to 63 characters. */
const longestPrefix = 58;
const uid = '00000000-0000-4000-8000-000000000000';

/**
 * The first pod that a workload's controller would create. A path in it leads to the same value
 * under the workload's `spec.template`, unless the controller added that value.
 */
export function podOf(workload: Workload): Pod {
  const { name = '', namespace } = workload.metadata ?? {};
  const { metadata: written, spec = {} } = workload.spec?.template ?? {};
  const podWith = (kind: string, owner: string, own: ObjectMeta, added?: PodSpec): Pod => ({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...own,
      ...(namespace && { namespace }),
      labels: { ...written?.labels, ...own.labels },
      ...(written?.annotations && { annotations: written.annotations }),
      ...(written?.finalizers && { finalizers: written.finalizers }),
      generateName: `${owner}-`,
      ownerReferences: [{ apiVersion: 'apps/v1', kind, name: owner, uid, controller: true }],
    },
    spec: { ...spec, ...added },
  });
  if (!isStatefulSet(workload)) {
    const prefix = `${name}-${hash}-`.slice(0, longestPrefix);
    const own = { name: `${prefix}x7k2p`, labels: { 'pod-template-hash': hash } };
    return podWith('ReplicaSet', `${name}-${hash}`, own);
  }

  const { ordinals, serviceName, volumeClaimTemplates = [] } = workload.spec ?? {};
  const ordinal = String(ordinals?.start ?? 0);
  const hostname = `${name}-${ordinal}`;
  const labels = {
    'controller-revision-hash': `${name}-${hash}`,
    'statefulset.kubernetes.io/pod-name': hostname,
    'apps.kubernetes.io/pod-index': ordinal,
  };
  const volumes = [...(spec.volumes ?? [])];
  for (const { metadata: { name: volume = '' } = {} } of volumeClaimTemplates) {
    const index = volumes.findIndex((other) => other.name === volume);
    const persistentVolumeClaim = { claimName: `${volume}-${hostname}` };
    volumes[index < 0 ? volumes.length : index] = { name: volume, persistentVolumeClaim };
  }
  const added = {
    hostname,
    ...(serviceName && { subdomain: serviceName }),
    ...(volumes.length > 0 && { volumes }),
  };
  return podWith('StatefulSet', name, { name: hostname, labels }, added);
}
