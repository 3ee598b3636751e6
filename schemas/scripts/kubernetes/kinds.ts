import type { OpenApiDefinitions } from './servers.js';

/** The kinds that people keep beside their sets, by the prefix of their definitions. */
const kindsByVersion = {
  'core.v1': [
    'ConfigMap',
    'Endpoints',
    'LimitRange',
    'Namespace',
    'PersistentVolume',
    'PersistentVolumeClaim',
    'Pod',
    'ResourceQuota',
    'Secret',
    'Service',
    'ServiceAccount',
  ],
  'admissionregistration.v1': [
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
    'ValidatingWebhookConfiguration',
  ],
  'apps.v1': ['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'],
  'autoscaling.v2': ['HorizontalPodAutoscaler'],
  'autoscaling.v1': ['HorizontalPodAutoscaler'],
  'batch.v1': ['CronJob', 'Job'],
  'discovery.v1': ['EndpointSlice'],
  'networking.v1': ['Ingress', 'IngressClass', 'NetworkPolicy'],
  'node.v1': ['RuntimeClass'],
  'policy.v1': ['PodDisruptionBudget'],
  'rbac.v1': ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'],
  'scheduling.v1': ['PriorityClass'],
  'storage.v1': ['CSIDriver', 'StorageClass'],
};

export const kindDefinitions: readonly string[] = Object.entries(kindsByVersion).flatMap(
  ([version, kinds]) => kinds.map((kind) => `io.k8s.api.${version}.${kind}`),
);

/** Each `apiVersion kind` under which a server serves one of them, with its definition. */
export function servedKinds(definitions: OpenApiDefinitions): Map<string, string> {
  const kinds = Object.values(kindsByVersion).flat();
  const served = Object.entries(definitions).flatMap(([definition, schema]) =>
    (schema['x-kubernetes-group-version-kind'] ?? [])
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ group, version, kind }) => {
        return [`${group ? `${group}/` : ''}${version} ${kind}`, definition] as const;
      }),
  );
  return new Map(served);
}
