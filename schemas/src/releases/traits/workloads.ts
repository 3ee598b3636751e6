import type { Trait } from './trait.js';

/** How releases differ on YurtAppSet, UnitedDeployment, YurtAppDaemon and YurtAppOverrider. */
export const workloadTraits = {
  /** OpenYurt's own webhooks admit workload resources, with the checks and limits they have. */
  upstreamWorkloadWebhooks: {},
  /** A v1alpha1 YurtAppSet is converted to v1beta1, with losses, and then judged and run as one. */
  convertsAlphaSets: { since: '1.5' },
  /** Admission converts such a set back and forth through a map, which shuffles its pools. */
  conversionShufflesPools: { since: '1.5' },
  /** The webhook dereferences `deploymentTemplate` whether or not the set has one. */
  setWebhookNeedsDeployment: { until: '0.6' },
  /** The CRD declares a pool's `patch` as an object with no fields. */
  prunesPoolPatches: { until: '0.6' },
  /** The status code takes every workload for a Deployment. */
  statefulSetStatusPanics: { since: '1.5' },
  /** Adding the pool's label to a selector that has no `matchLabels` writes to a nil map. */
  selectorNeedsMatchLabels: {},
  /** Patched JSON is decoded over the old object, so objects merge and removed keys survive. */
  decodesPatchesOverOld: {},
  /** What comes before the first "/" of a patch's path is passed over. */
  skipsStartOfPatchPath: {},
  /** A v1alpha1 pool without `replicas` gets 0. In 1.7, only if the set has no history limit. */
  unsetPoolReplicasAreZero: { until: '1.6' },
  /** Of a pool's node selector term only `matchExpressions` is read, and always makes a term. */
  readsOnlyPoolExpressions: { until: '1.4' },
  /** Only some fields of a v1alpha1 template are copied to its workloads. */
  copiesSomeTemplateFields: { until: '1.4' },
  /** The controller dereferences `revisionHistoryLimit`, which only the webhook fills in. */
  needsHistoryLimit: { until: '1.6' },
  /** The webhooks give Azure disk, iSCSI, RBD and ScaleIO volumes their defaults. */
  defaultsOldDrivers: { until: '1.5', andPatch: '1.6.0', embedded: true },
  /** On the host network, the webhooks give each port a `hostPort`. */
  defaultsHostPorts: { until: '1.4' },
  /** A YurtAppDaemon can make Deployments only. */
  daemonsLackStatefulSets: { until: '1.6' },
  /** A YurtAppDaemon's render dereferences `affinity.nodeAffinity`. */
  daemonsNeedNodeAffinity: { until: '1.6' },
  /** The Deployment webhook puts a YurtAppDaemon's bare template back over the render. */
  stripsDaemonPlacement: { since: '1.4', until: '1.4' },
  /** Overriders act through a webhook on Deployments, and never exclude a pool. */
  overridesInWebhook: { since: '1.4', until: '1.6' },
  /** A new revision relabels the pods of every pool, and little else makes it write a workload. */
  rollsOutByRevision: {},
  /** Embedded metadata is serialised with `"creationTimestamp":null`, which revisions hash. */
  writesNullCreationTimestamp: { until: '1.6' },
} satisfies Record<string, Trait>;
