import type { CatalogueSection } from '../../model/index.js';

export const appSet = {
  'replicas-in-template': {
    severity: 'error',
    summary: 'The template of a v1alpha1 set has "replicas".',
    explanation:
      'In v1alpha1 each pool sets its own count, and the webhook refuses one in the template. It is removed for you only when every pool has its own. The embedded controller uses it for pools that have none, and warns.',
  },
  'stale-legacy': {
    severity: 'error',
    summary:
      'A set that was stored from v1alpha1 was edited in a way that would drop its settings.',
    explanation:
      'spec.legacy holds what v1beta1 cannot express of a v1alpha1 set, with a digest of the pools and tweaks derived from it. Once those are edited, the controller leaves the workloads as they are. Make the edit in the v1alpha1 manifest and apply that, or remove spec.legacy to run the set without those settings.',
  },
  'pool-not-selected': {
    severity: 'warning',
    summary: 'A tweak or an overrider is aimed at a pool that gets no workload.',
    explanation: 'Tweaks and overriders change workloads; they do not add pools.',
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
    explanation:
      'An unset count is 0, not 1, unless a release from 1.5 finds one in the template. Write 0 if that is meant.',
  },
  'statefulset-crashes-manager': {
    severity: 'warning',
    summary:
      'A set of StatefulSets crashes the manager of 1.5 and 1.6.0, and gets no status from later ones.',
    explanation:
      'The StatefulSets are created, and the controller then panics each time it computes their status. That ends the manager before 1.6.1, so this is an error where the target is named or detected as 1.5 or 1.6.0, unless the set has no pool yet. The embedded controller runs such a set.',
  },
  'match-fields-ignored': {
    severity: 'warning',
    summary: "The target ignores a v1alpha1 pool's matchFields.",
    explanation:
      'Only matchExpressions reach the pods\' node affinity. "render" and the embedded controller honour both.',
  },
  'pool-patch-not-stored': {
    severity: 'error',
    summary: "The CRD of 0.6 cannot store a pool's patch.",
    explanation:
      'It declares the patch as an object with no fields, so strict validation refuses its contents and lenient validation drops them.',
  },
  'replicas-in-pool-patch': {
    severity: 'warning',
    summary: "A v1alpha1 pool's patch sets other replicas than the pool does.",
    explanation:
      "The controller compares the workload with the pool's count, finds them different, and writes it again without end.",
  },
} as const satisfies CatalogueSection;
