import type { CatalogueSection } from '../../../../model/index.js';

export const releases = {
  'refused-by-webhook': {
    severity: 'error',
    summary: "OpenYurt's webhook refuses a set whose workloads would be valid.",
    explanation:
      "From 1.5 the webhook does not check the real workloads. It applies each tweak alone to the template's bare spec, which has no metadata and nothing that the controller adds, with an empty pool name. Earlier ones refuse a StatefulSet's partition. In v1alpha1 resources, a startup probe must spell out Kubernetes' defaults.",
  },
  'webhook-stricter-than-server': {
    severity: 'warning',
    summary: "OpenYurt's webhook is likely to refuse a pod that Kubernetes accepts.",
    explanation:
      "The webhook runs Kubernetes' validation from its own, often older, library and with none of the API server's leniencies, so it refuses privileged containers, for one. This is read from its source; no public report confirms it.",
  },
  'field-dropped-by-release': {
    severity: 'warning',
    summary: "A field is newer than the Kubernetes types in OpenYurt's manager, which drops it.",
    explanation:
      'Releases up to 1.4 are built on Kubernetes 1.22, 1.5 on 1.28, 1.6 on 1.31 and 1.7 on 1.34. A later field is lost without a message, even if the cluster has it.',
  },
  'patch-merged-by-release': {
    severity: 'warning',
    summary: 'OpenYurt gives a JSON patch another result than RFC 6902 does.',
    explanation:
      'It decodes the patched workload over the old one. A removed field stays, a replaced map is merged, and list items that move inherit fields from those that had their places. "render" and the embedded controller follow the RFC.',
  },
  'statefulset-unsupported': {
    severity: 'error',
    summary: 'The target never creates StatefulSets from this resource.',
    explanation:
      "No release runs a YurtAppDaemon's statefulSetTemplate, and the webhook of 0.6 crashes on a set that has one. The embedded controller runs both.",
  },
  'statefulset-crashes-manager': {
    severity: 'warning',
    summary: 'A set of StatefulSets crashes the manager of 1.5 to 1.7.',
    explanation:
      'The StatefulSets are created, and the manager then crashes each time it computes their status. The embedded controller runs such a set.',
  },
  'history-limit-left-to-webhook': {
    severity: 'info',
    summary: 'revisionHistoryLimit is unset, and only the webhook fills it in.',
    explanation:
      'If the resource is stored before the webhook is installed, as can happen within one Helm release, the manager crashes in a loop until the field is set.',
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
  'pool-exclusion-ignored': {
    severity: 'warning',
    summary: 'OpenYurt does not honour "-pool" beside "*" in an overrider\'s entry.',
    explanation:
      'The entry is applied to the excluded pool too. "render" and the embedded controller leave that pool out.',
  },
} as const satisfies CatalogueSection;
