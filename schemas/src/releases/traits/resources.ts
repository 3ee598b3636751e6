import type { Trait } from './trait.js';

/** What differs between releases for the kinds that own no Deployments or StatefulSets. */
export const resourceTraits = {
  // The manager
  /** Later managers recover from a panic in a reconciler. */
  panicEndsManager: { until: '1.5', andPatch: '1.6.0' },
  /** An absent string gets an empty one, before the server checks what the CRD requires. */
  webhooksFillRequiredFields: {},

  // NodePool
  poolSelectorOverwritten: { until: '1.3' },
  poolHasOldTypeLabel: { since: '1.3', until: '1.3' },
  poolTypeEnforced: { since: '1.4', embedded: true },
  poolHasTypeLabel: { since: '1.5', embedded: true },
  poolDefaultedOnlyOnCreate: { since: '1.4' },
  poolHasHostNetwork: { since: '1.4', embedded: true },
  poolHostNetworkAnnotationRead: { since: '1.5', embedded: true },
  poolHasLeaders: { since: '1.7', embedded: true },
  /** Earlier managers skip them for a node that joins, but fail on them when the pool is edited. */
  poolSkipsRepeatedTaints: { since: '1.4', embedded: true },
  poolConversionDropsLabels: { until: '0.6' },
  poolConversionDropsHostNetwork: { since: '1.7' },
  poolConversionResetsLeaders: { since: '1.7' },

  // Nodes
  nodeJoinsByPoolLabel: { since: '1.4', embedded: true },
  nodeWebhookGuardsPools: { since: '1.4' },
  nodePoolLabelRemovable: { since: '1.7', embedded: true },
  nodeHasAutonomyDuration: { since: '1.6', embedded: true },

  // Services, DaemonSets, pods and YurtStaticSet
  serviceHiddenUnlessKept: { until: '1.4' },
  serviceHiddenOnRequest: { since: '1.5', embedded: true },
  serviceHasPoolServices: { since: '1.5', embedded: true },
  podCanAvoidHostNetworkPools: { since: '1.5', embedded: true },
  daemonSetHasAutoStrategy: { until: '1.6' },
  upgradeStrategyIgnoresCase: { since: '1.5', embedded: true },

  // Gateway
  gatewayJudgedAsBeta: { since: '1.4', embedded: true },
  gatewayJudgesStoredObject: { until: '1.3' },
  gatewayReadsExtraCidrs: { since: '1.5', embedded: true },

  // YurtAppSet
  appSetConversionDropsPoolSettings: { since: '1.5' },

  // PlatformAdmin
  edgexHasNapa: { since: '1.5', embedded: true },
  platformAdminHasWebhook: { since: '1.4', until: '1.5', embedded: true },
  platformAdminJudgesStoredObject: { since: '1.4', until: '1.5' },
  platformAdminsToldByNameAlone: { since: '1.4' },
  platformAdminIgnoresRegistry: { since: '1.4' },
  platformAdminKeepsFirstSettings: { since: '1.4' },
  platformAdminKeepsRemovedPools: { since: '1.4' },
  platformAdminsShareOneFramework: { since: '1.4' },
  platformAdminOmitsSecurityServices: { since: '1.4' },
  panicsOnUnparsableFramework: { since: '1.5' },
  /** New ones in a namespace race to write the ConfigMaps that they share, and the loser panics. */
  newPlatformAdminsRace: { since: '1.5' },
  platformAdminMiscountsPools: { since: '1.6' },
  platformAdminIgnoresAdditions: { since: '1.6' },
  edgexCatalogueCompiledIn: { since: '1.4' },
  componentRevisionsKeepWholeName: { since: '0.6' },
  iotDockTooOldForNapa: { since: '1.5' },
  iotDockHasOldTags: { since: '1.4' },
} satisfies Record<string, Trait>;
