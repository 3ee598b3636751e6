import type { ApiResource } from './objects.js';

function namespaced(apiVersion: string, kind: string, plural?: string): ApiResource {
  return { apiVersion, kind, plural: plural ?? `${kind.toLowerCase()}s`, namespaced: true };
}

function clusterWide(apiVersion: string, kind: string): ApiResource {
  return { ...namespaced(apiVersion, kind), namespaced: false };
}

const admission = 'admissionregistration.k8s.io/v1';

/** Kubernetes' own kinds, in versions that every supported server has, but for slices before 1.21. */
export const builtIn = {
  configMaps: namespaced('v1', 'ConfigMap'),
  controllerRevisions: namespaced('apps/v1', 'ControllerRevision'),
  crds: clusterWide('apiextensions.k8s.io/v1', 'CustomResourceDefinition'),
  deployments: namespaced('apps/v1', 'Deployment'),
  endpoints: namespaced('v1', 'Endpoints', 'endpoints'),
  endpointSlices: namespaced('discovery.k8s.io/v1', 'EndpointSlice'),
  events: namespaced('v1', 'Event'),
  leases: namespaced('coordination.k8s.io/v1', 'Lease'),
  mutatingWebhooks: clusterWide(admission, 'MutatingWebhookConfiguration'),
  namespaces: clusterWide('v1', 'Namespace'),
  nodes: clusterWide('v1', 'Node'),
  pods: namespaced('v1', 'Pod'),
  secrets: namespaced('v1', 'Secret'),
  services: namespaced('v1', 'Service'),
  statefulSets: namespaced('apps/v1', 'StatefulSet'),
  validatingWebhooks: clusterWide(admission, 'ValidatingWebhookConfiguration'),
} as const;

export const webhookResources = [builtIn.mutatingWebhooks, builtIn.validatingWebhooks];
