import type { CatalogueSection } from '../../../../model/index.js';

export const pools = {
  'no-pools': {
    severity: 'warning',
    summary: 'A set names and selects no pool.',
    explanation: 'It is accepted, and runs nothing.',
  },
  'selector-matches-no-pool': {
    severity: 'warning',
    summary: 'A nodepoolSelector matches none of the known NodePools.',
    explanation:
      'It is reported only when the input or the cluster has NodePools to compare with. Labels that the NodePool webhook adds, such as the type, are taken into account.',
  },
  'selector-aimed-at-node-labels': {
    severity: 'warning',
    summary: 'A nodepoolSelector looks for labels that a NodePool gives to its nodes.',
    explanation:
      "Selectors read a NodePool's metadata.labels. Those under spec.labels are put on its nodes instead.",
  },
  'pool-not-selected': {
    severity: 'warning',
    summary: 'A tweak or an overrider is aimed at a pool that gets no workload.',
    explanation: 'Tweaks and overriders change workloads; they do not add pools.',
  },
  'untolerated-pool-taint': {
    severity: 'warning',
    summary: "A pool's nodes have a taint that the pods do not tolerate.",
    explanation:
      'A YurtAppSet confines pods to the pool but, unlike a YurtAppDaemon, adds no tolerations. The pods stay Pending.',
  },
  'pool-without-expressions': {
    severity: 'warning',
    summary: 'A v1alpha1 pool has no nodeSelectorTerm.matchExpressions.',
    explanation:
      "A pool's name does not place its pods. Up to 1.4 they get an empty term, which matches no node. From 1.5 the conversion webhook fails, which is an error.",
  },
  'pool-without-replicas': {
    severity: 'warning',
    summary: 'A v1alpha1 pool has no "replicas", and so runs no pods.',
    explanation: 'Up to 1.4 an unset count is 0, not 1. Write 0 if that is meant.',
  },
  'overrider-never-binds': {
    severity: 'error',
    summary: "An overrider's subject can never match.",
    explanation:
      'An overrider is applied only to the Deployments of a YurtAppDaemon, or of a v1alpha1 YurtAppSet under 1.4, and its subject must give apiVersion, kind and name. For a v1beta1 set, use workloadTweaks.',
  },
  'missing-subject': {
    severity: 'warning',
    summary: "An overrider's subject does not exist.",
    explanation:
      "The subject must be in the overrider's own namespace. Offline, this is reported only when another resource of that kind is known.",
  },
  'second-overrider': {
    severity: 'error',
    summary: 'Two overriders have the same subject.',
    explanation: 'The webhook allows one for each subject. Put all the entries in it.',
  },
} as const satisfies CatalogueSection;
