import type { CatalogueSection } from '../../model/index.js';

export const namespace = {
  'pod-security-violation': {
    severity: 'error',
    summary: "A pod does not meet its namespace's Pod Security Standard.",
    explanation:
      'Kubernetes stores the workload, and then refuses each of its pods. The level and its version come from the labels of the Namespace or, where there is none, from "podSecurity" in .yurt.yaml. It is a warning if the Namespace only has the label for "warn".',
  },
  'outside-limit-range': {
    severity: 'error',
    summary: 'A container, pod or claim asks for more or less than a LimitRange allows.',
    explanation:
      "Kubernetes fills in the range's defaults, and then refuses what is outside its bounds. A default limit that is below the container's own request is refused too.",
  },
  'quota-needs-resources': {
    severity: 'error',
    summary: 'A container lacks a request or limit that a ResourceQuota counts.',
    explanation:
      'Where a quota counts CPU or memory, every container must state its amount, and init containers too. Set it, or give the namespace a LimitRange with a default.',
  },
  'quota-exceeded': {
    severity: 'error',
    summary: 'The workloads of a namespace need more than a ResourceQuota allows.',
    explanation:
      'A quota is shared by all pools and all sets of a namespace, so some pools would get no pods, claims or workload. The finding is on the set with the largest share. Raise the quota, or ask for less.',
  },
  'quota-blocks-surge': {
    severity: 'warning',
    summary: 'A ResourceQuota has no room for the extra pods of a rolling update.',
    explanation:
      'A Deployment starts new pods before it stops old ones, and all pools update at once. Without room the update is slow, and where no pod may be unavailable it can stall. Raise the quota, or set "maxSurge" to 0 and "maxUnavailable" to 1.',
  },
  'missing-reference': {
    severity: 'warning',
    summary: 'A pod names a ConfigMap, Secret, ServiceAccount, claim or class that does not exist.',
    explanation:
      'Its pods are refused, or never start. Offline this is reported only where the input holds others of that kind, and for a Secret only beside one of nearly the same name. Against a cluster it is an error for a ServiceAccount, PriorityClass or RuntimeClass.',
  },
  'missing-key': {
    severity: 'warning',
    summary: 'A pod reads a key that its ConfigMap or Secret does not have.',
    explanation:
      'The container never starts. Add the key, correct its name, or set "optional: true" on the reference.',
  },
} as const satisfies CatalogueSection;
