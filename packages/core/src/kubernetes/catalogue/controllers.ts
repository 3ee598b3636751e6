import type { CatalogueSection } from '../../model/index.js';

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
  'immutable-workload-field': {
    severity: 'error',
    summary: 'An update changes a field that a workload keeps for life.',
    explanation:
      'The selector of a workload cannot change, nor can the "serviceName", "podManagementPolicy" and claim templates of a StatefulSet. The update would never reach the pools.',
  },
} as const satisfies CatalogueSection;
