import type { CatalogueSection } from '../../../../model/index.js';

export const templates = {
  'no-workload-template': {
    severity: 'error',
    summary: 'A set or daemon has neither a Deployment nor a StatefulSet template.',
    explanation:
      'There is nothing to run. Add "deploymentTemplate" or "statefulSetTemplate" under "workloadTemplate".',
  },
  'two-workload-templates': {
    severity: 'error',
    summary: 'A set or daemon has both a Deployment and a StatefulSet template.',
    explanation:
      'One resource makes one kind of workload. Give the other template a resource of its own.',
  },
  'replicas-in-template': {
    severity: 'error',
    summary: 'The template of a v1alpha1 set has "replicas".',
    explanation:
      'In v1alpha1 each pool sets its own count, and the webhook refuses one in the template. It is removed for you only when every pool has its own. The embedded controller uses it for pools that have none, and warns.',
  },
  'workload-labels-not-selected': {
    severity: 'error',
    summary: "spec.selector does not match the template's own labels.",
    explanation:
      "In v1alpha1 the selector must match the workload's labels, in the template's metadata, as well as the pods'.",
  },
  'selector-without-match-labels': {
    severity: 'error',
    summary: "A workload's selector has only expressions, which crashes OpenYurt's manager.",
    explanation:
      'The controller adds the pool\'s label to "matchLabels" without creating that map. No workload is made, and every other controller in the manager stops too. Give "matchLabels" at least one label.',
  },
  'ignored-template-field': {
    severity: 'warning',
    summary: 'A field of the template never reaches the workloads.',
    explanation:
      "The controller chooses each workload's name and namespace. In v1alpha1 it also takes the selector and revisionHistoryLimit from the set, and copies only some fields of a StatefulSet.",
  },
  'generated-name-invalid': {
    severity: 'error',
    summary:
      'The names of a resource and its pool make a workload name or label that Kubernetes refuses.',
    explanation:
      "A revision's name is a label value, which leaves 52 characters for the resource's name. A pool's name can have 63. For StatefulSets the two together can have 45, and no dots.",
  },
  'forbidden-workload-update': {
    severity: 'error',
    summary: "An update changes something that OpenYurt's webhook keeps fixed.",
    explanation:
      'A v1beta1 set keeps its kind of workload. A v1alpha1 set or daemon keeps all of its template but the pod template and the strategy, and each pool keeps its node term and tolerations. An overrider keeps its subject.',
  },
  'stale-legacy': {
    severity: 'warning',
    summary:
      'A stored set was edited as v1beta1, so the v1alpha1 settings in spec.legacy no longer apply.',
    explanation:
      'spec.legacy holds what v1beta1 cannot express of a v1alpha1 set, with a digest of the pools and tweaks derived from it. Once those are edited it is ignored. Remove it, or apply the v1alpha1 manifest again.',
  },
  'daemon-placement-dropped': {
    severity: 'warning',
    summary: "A YurtAppDaemon discards its template's nodeSelector and required node affinity.",
    explanation:
      "Both are replaced by the pool's label, so pods can land on any node of the pool. A YurtAppSet keeps them.",
  },
} as const satisfies CatalogueSection;
