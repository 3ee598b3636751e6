import type { ApiResource } from './objects.js';

function namespaced(apiVersion: string, kind: string, plural?: string): ApiResource {
  return { apiVersion, kind, plural: plural ?? `${kind.toLowerCase()}s`, namespaced: true };
}

function clusterWide(apiVersion: string, kind: string, plural?: string): ApiResource {
  return { ...namespaced(apiVersion, kind, plural), namespaced: false };
}

const admission = 'admissionregistration.k8s.io/v1';

/** Kubernetes' own kinds. Old servers lack slices, runtime classes and policies' bindings. */
export const builtIn = {
  claims: namespaced('v1', 'PersistentVolumeClaim'),
  configMaps: namespaced('v1', 'ConfigMap'),
  controllerRevisions: namespaced('apps/v1', 'ControllerRevision'),
  crds: clusterWide('apiextensions.k8s.io/v1', 'CustomResourceDefinition'),
  deployments: namespaced('apps/v1', 'Deployment'),
  endpoints: namespaced('v1', 'Endpoints', 'endpoints'),
  endpointSlices: namespaced('discovery.k8s.io/v1', 'EndpointSlice'),
  events: namespaced('v1', 'Event'),
  leases: namespaced('coordination.k8s.io/v1', 'Lease'),
  limitRanges: namespaced('v1', 'LimitRange'),
  mutatingWebhooks: clusterWide(admission, 'MutatingWebhookConfiguration'),
  namespaces: clusterWide('v1', 'Namespace'),
  nodes: clusterWide('v1', 'Node'),
  pods: namespaced('v1', 'Pod'),
  policyBindings: clusterWide(admission, 'ValidatingAdmissionPolicyBinding'),
  priorityClasses: clusterWide('scheduling.k8s.io/v1', 'PriorityClass', 'priorityclasses'),
  quotas: namespaced('v1', 'ResourceQuota'),
  runtimeClasses: clusterWide('node.k8s.io/v1', 'RuntimeClass', 'runtimeclasses'),
  secrets: namespaced('v1', 'Secret'),
  serviceAccounts: namespaced('v1', 'ServiceAccount'),
  services: namespaced('v1', 'Service'),
  statefulSets: namespaced('apps/v1', 'StatefulSet'),
  storageClasses: clusterWide('storage.k8s.io/v1', 'StorageClass', 'storageclasses'),
  validatingWebhooks: clusterWide(admission, 'ValidatingWebhookConfiguration'),
  volumes: clusterWide('v1', 'PersistentVolume'),
} as const;

export const webhookResources = [builtIn.mutatingWebhooks, builtIn.validatingWebhooks];
