import type { CatalogueSection } from '../../model/index.js';

export const nodePool = {
  'default-only-on-create': {
    severity: 'info',
    summary: "A NodePool's update leaves out a field that is filled in only on creation.",
    explanation:
      '"kubectl apply" usually keeps the stored value, but "kubectl replace" is refused. State the type and, in v1beta2, the election strategy.',
  },
  'host-network-on-cloud-pool': {
    severity: 'error',
    summary: 'A Cloud pool asks for the host network.',
    explanation: 'The webhook allows hostNetwork only on Edge pools.',
  },
  'membership-label-in-pool': {
    severity: 'error',
    summary: "A pool's spec.labels sets the label that decides which pool a node is in.",
    explanation:
      "These labels are copied to nodes that are already members, so they cannot bring a node in. With another pool's name, every update of those nodes is refused or moves them. With the pool's own name it is a warning.",
  },
  'leader-selector-missing': {
    severity: 'error',
    summary: 'The election strategy "mark" has no labels to mark candidates by.',
    explanation:
      'The pool is accepted, and the leader controller then fails on it and never elects anyone. While election is off, this is a warning.',
  },
} as const satisfies CatalogueSection;
