import type { CatalogueSection } from '../../model/index.js';

export const beside = {
  'version-not-in-kubernetes': {
    severity: 'warning',
    summary: 'The targeted Kubernetes does not serve one of its own kinds in this API version.',
    explanation:
      'kubectl answers "no matches for kind". Move to the version that the message names, or set `--kubernetes-version` to the version that you run.',
  },
  'service-selects-no-pod': {
    severity: 'warning',
    summary: "A Service is evidently meant for a set, but selects none of the set's pods.",
    explanation:
      "It has the set's name, or a selector that is nearly the labels of its pods. It is accepted, and has no endpoints. Nothing is said if another workload of the input has pods that it selects.",
  },
  'autoscaler-without-target': {
    severity: 'warning',
    summary:
      'A HorizontalPodAutoscaler aims at a set, or at a name that none of its workloads has.',
    explanation:
      "A set cannot be scaled as a whole. Each pool's workload is named after the set and the pool, and then has five more characters. An autoscaler must name one of those in full.",
  },
  'autoscaler-against-set': {
    severity: 'warning',
    summary: 'A HorizontalPodAutoscaler scales a workload whose replicas its set fixes.',
    explanation:
      'The controller undoes what the autoscaler does. Leave "replicas" out of the template and of the tweaks for that pool.',
  },
} as const satisfies CatalogueSection;
