import type { CatalogueSection } from '../../model/index.js';

export const appOverrider = {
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
  'pool-exclusion-ignored': {
    severity: 'warning',
    summary: 'OpenYurt does not honour "-pool" beside "*" in an overrider\'s entry.',
    explanation:
      'The entry is applied to the excluded pool too. "render" and the embedded controller leave that pool out.',
  },
} as const satisfies CatalogueSection;
