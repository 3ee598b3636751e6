import type { CatalogueSection } from '../../model/index.js';

export const nodes = {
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
  'gateway-elects-nobody': {
    severity: 'warning',
    summary: 'A Gateway has endpoints that can never be elected, or has none.',
    explanation:
      'The numbers of tunnels and proxies to elect have no default, so a Gateway without them is accepted and connects nothing. In OpenYurt 1.3, a Gateway without endpoints is refused.',
  },
  'gateway-too-few-proxies': {
    severity: 'error',
    summary: 'A Gateway asks for more proxies than it has proxy endpoints.',
    explanation:
      'The webhook refuses a proxyConfig.Replicas above 1 that the endpoints of type "proxy" cannot fill.',
  },
  'gateway-nat-conflict': {
    severity: 'error',
    summary: "An endpoint's underNAT contradicts the rest of its Gateway.",
    explanation:
      'The webhook wants all endpoints to agree, and none behind NAT when the Gateway has an exposeType. An absent underNAT is false.',
  },
} as const satisfies CatalogueSection;
