// What the API server hands to a policy when a workload, or one of its pods, is created.
import {
  type Container,
  kubernetesShape,
  type ObjectMeta,
  type PodSpec,
} from '@yurt-toolkit/schemas';
import { mapAt } from '../../model/index.js';
import { type Requirements, withFilledResources } from '../admission/pod-amounts.js';
import { withPodDefaults } from '../defaults.js';
import type { StringMap } from '../metadata.js';
import { containersOf, serviceAccountField } from '../pod/context.js';
import { type Pod, podOf } from '../workload/pod.js';
import { asStored, storedSpec } from '../workload/stored.js';
import type { Workload } from '../workload/workload.js';
import { Unknown } from './cel/values.js';

export interface AdmissionRequest {
  readonly group: string;
  readonly kind: string;
  readonly resource: string;
  readonly name: string;
  readonly namespace: RequestNamespace;
  readonly labels: StringMap | undefined;
  /** With its defaults. It is made only if some policy applies. */
  readonly object: () => unknown;
}

export interface RequestNamespace {
  readonly name: string;
  /** Absent if nothing but its name is known. */
  readonly object?: unknown;
}

/** What the namespace adds to a pod before any policy sees it. */
export interface PodSurroundings {
  /** `automountServiceAccountToken` of a ServiceAccount, if that is known. */
  readonly mountsToken: (account: string) => boolean | undefined;
  /** Those of its LimitRanges. */
  readonly defaults: Requirements;
}

export const namespaceNameLabel = 'kubernetes.io/metadata.name';

export function workloadRequest(workload: Workload, namespace: RequestNamespace): AdmissionRequest {
  return requestFor(workload, 'apps', namespace, () => ({
    replicas: 1,
    ...mapAt(storedSpec(workload), []),
  }));
}

export function podRequest(
  workload: Workload,
  namespace: RequestNamespace,
  surroundings: PodSurroundings,
): AdmissionRequest {
  const pod = podOf(workload);
  return requestFor(pod, '', namespace, () => ({
    ...mapAt(asStored(admitted(pod.spec, surroundings), kubernetesShape('PodSpec')), []),
    priority: new Unknown('the priority'),
    preemptionPolicy: new Unknown('the preemption policy'),
  }));
}

function requestFor(
  { apiVersion, kind = '', metadata = {} }: Workload | Pod,
  group: string,
  namespace: RequestNamespace,
  specOf: () => object,
): AdmissionRequest {
  const object = (): unknown => ({
    apiVersion,
    kind,
    metadata: storedMetadata(metadata, namespace),
    spec: specOf(),
    status: new Unknown('"status"'),
  });
  const { name = '', labels } = metadata;
  return { group, kind, resource: `${kind.toLowerCase()}s`, name, namespace, labels, object };
}

/** The variables of CEL that do not depend on the policy. */
export function inputsOf(request: AdmissionRequest): { object: unknown; [name: string]: unknown } {
  const { group, name, namespace } = request;
  const kind = { group, version: 'v1', kind: request.kind };
  const resource = { group, version: 'v1', resource: request.resource };
  return {
    object: request.object(),
    oldObject: null,
    namespaceObject: namespaceObject(namespace),
    request: {
      operation: 'CREATE',
      kind,
      resource,
      requestKind: kind,
      requestResource: resource,
      name,
      namespace: namespace.name,
      dryRun: false,
      uid: new Unknown('"request.uid"'),
      options: new Unknown('"request.options"'),
      userInfo: new Unknown('"request.userInfo"'),
    },
  };
}

function namespaceObject({ name, object }: RequestNamespace): unknown {
  const unknown = new Unknown('the Namespace, which is not in the input,');
  const { labels, annotations } = mapAt(object, ['metadata']);
  const written = { labels: { ...mapAt(labels, []), [namespaceNameLabel]: name }, annotations };
  const tags = object === undefined ? { labels: unknown, annotations: unknown } : written;
  const stored = new Unknown('the state of the Namespace');
  return { metadata: { name, ...tags, ...serverFields() }, spec: stored, status: stored };
}

function storedMetadata(metadata: ObjectMeta, { name }: RequestNamespace): unknown {
  const stored = asStored({ ...metadata, namespace: name }, kubernetesShape('ObjectMeta'));
  return { ...mapAt(stored, []), ...serverFields() };
}

function serverFields(): Record<string, Unknown> {
  const fields = ['uid', 'creationTimestamp', 'generation', 'managedFields'];
  return Object.fromEntries(fields.map((field) => [field, new Unknown(`"metadata.${field}"`)]));
}

const tokenVolume = 'kube-api-access-x7k2p';
const tokenFolder = '/var/run/secrets/kubernetes.io/serviceaccount';

/** After a pod's own defaults, and the admission plugins that are on by default. */
function admitted(written: PodSpec, surroundings: PodSurroundings): PodSpec {
  const spec = withPodDefaults(withFilledResources(written, surroundings.defaults));
  const containers = containersOf(spec);
  if (spec.hostNetwork) {
    for (const port of containers.flatMap(({ ports = [] }) => ports))
      port.hostPort ||= port.containerPort;
  }
  spec.enableServiceLinks ??= true;
  const account = spec[serviceAccountField(spec)] || 'default';
  spec.serviceAccountName = spec.serviceAccount = account;
  if (spec.automountServiceAccountToken ?? surroundings.mountsToken(account) ?? true) {
    mountToken(spec, containers);
  }
  for (const key of ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable']) {
    const isTolerated = spec.tolerations?.some(
      (one) => (one.key || key) === key && (one.effect || 'NoExecute') === 'NoExecute',
    );
    const toleration = { key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 };
    if (!isTolerated) (spec.tolerations ??= []).push(toleration);
  }
  return spec;
}

function mountToken(spec: PodSpec, containers: readonly Container[]): void {
  const lacking = containers.filter(
    ({ volumeMounts }) => !volumeMounts?.some(({ mountPath }) => mountPath === tokenFolder),
  );
  if (lacking.length === 0) return;
  for (const container of lacking) {
    const mount = { name: tokenVolume, mountPath: tokenFolder, readOnly: true };
    (container.volumeMounts ??= []).push(mount);
  }
  const fieldRef = { apiVersion: 'v1', fieldPath: 'metadata.namespace' };
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
    { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
    { downwardAPI: { items: [{ path: 'namespace', fieldRef }] } },
  ];
  (spec.volumes ??= []).push({ name: tokenVolume, projected: { defaultMode: 0o644, sources } });
}
