import type { CatalogueSection } from '../../model/index.js';

export const staticSet = {
  'invalid-manifest-name': {
    severity: 'error',
    summary: "A YurtStaticSet's staticPodManifest cannot be a ConfigMap key.",
    explanation:
      'The controller hands the pod to the nodes in a ConfigMap, under this name. With a folder or any character but letters, digits, "-", "_" and ".", that ConfigMap is refused and nothing is upgraded.',
  },
  'manifest-name-with-extension': {
    severity: 'warning',
    summary: "A YurtStaticSet's staticPodManifest ends in .yaml.",
    explanation:
      'The upgrade adds ".yaml" itself, does not find the doubled name on the node, and fails.',
  },
  'invalid-max-unavailable': {
    severity: 'error',
    summary: "A YurtStaticSet's maxUnavailable lets no node be upgraded.",
    explanation:
      'The webhook does not check it. Zero stalls the rollout, a negative number crashes the controller, and text that is not a percentage fails every pass.',
  },
  'static-set-names-overlap': {
    severity: 'info',
    summary: "One YurtStaticSet's name starts with another's.",
    explanation:
      "The controller recognises its upgrade workers by a part of their name, so the set with the shorter name also claims the other's. This matters only while both are being upgraded.",
  },
} as const satisfies CatalogueSection;
