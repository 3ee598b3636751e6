import type { CatalogueSection } from '../entry.js';

export const controllers = {
  'selector-mismatch': {
    severity: 'error',
    summary: 'The selector of a workload does not match the labels of its pod template.',
    explanation:
      'A workload finds its pods by their labels. The template may have more labels than the selector tests, but no fewer.',
  },
  'invalid-strategy': {
    severity: 'error',
    summary: 'The settings of a rollout do not fit together.',
    explanation:
      '"rollingUpdate" goes only with the type "RollingUpdate". "maxSurge" and "maxUnavailable" are numbers or percentages, and not both 0. The progress deadline, 600 seconds by default, is longer than "minReadySeconds".',
  },
  'generated-name-too-long': {
    severity: 'error',
    summary: 'The name of a StatefulSet is too long for its pods.',
    explanation:
      'Each pod gets a label made of that name and a hash, and a label value has at most 63 characters. That leaves 52 for the name, which is made of the names of the resource and the pool and five more characters.',
  },
  'immutable-workload-field': {
    severity: 'error',
    summary: 'An update changes a field that a workload keeps for life.',
    explanation:
      'The selector of a workload cannot change, nor can the "serviceName", "podManagementPolicy" and claim templates of a StatefulSet. The update would never reach the pools.',
  },
} as const satisfies CatalogueSection;
