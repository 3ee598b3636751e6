import type { CatalogueSection } from '../../model/index.js';

export const appDaemon = {
  'daemon-placement-dropped': {
    severity: 'warning',
    summary: "A YurtAppDaemon discards its template's nodeSelector and required node affinity.",
    explanation:
      "Both are replaced by the pool's label, so pods can land on any node of the pool. A YurtAppSet keeps them.",
  },
  'daemon-affinity-crashes-manager': {
    severity: 'error',
    summary:
      "A YurtAppDaemon's pods have an affinity without nodeAffinity, which crashes the manager.",
    explanation:
      'The controller clears the required node affinity without checking that there is one. An empty "nodeAffinity" avoids the crash.',
  },
  'daemon-not-confined': {
    severity: 'warning',
    summary: "Under 1.4, a YurtAppDaemon's pods are not confined to their pool.",
    explanation:
      "That release's Deployment webhook replaces each Deployment's spec with the bare template, without the pool's node selector and tolerations.",
  },
} as const satisfies CatalogueSection;
