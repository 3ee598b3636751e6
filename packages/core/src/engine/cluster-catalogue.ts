import type { CatalogueSection } from '../model/index.js';

/** These reach the engine as a `Review`, since only a cluster can give them. */
export const clusterAnswers = {
  'refused-by-cluster': {
    severity: 'error',
    summary: "The cluster refuses a pool's workload, or its pods, in a dry run.",
    explanation:
      'The refusal comes from a webhook such as Kyverno or Gatekeeper, from a policy, or from the API server itself, and the finding quotes it. The set would be stored, but would run nothing there. The dry run is made as you: if a policy refuses you but lets the controllers pass, silence the finding.',
  },
  'warned-by-cluster': {
    severity: 'warning',
    summary: "The cluster admits a pool's workload and its pods with a warning.",
    explanation:
      'Only a controller would see this warning, when it creates them. Policies often warn for some time before they refuse.',
  },
  'no-node-fits': {
    severity: 'warning',
    summary: "None of a pool's nodes could take the pods.",
    explanation:
      "Each node has a taint that the pods do not tolerate, lacks a label that they ask for, or is smaller than one pod's requests. The pods stay Pending. What else runs on a node does not count, and neither does a node's being offline or cordoned.",
  },
} as const satisfies CatalogueSection;
