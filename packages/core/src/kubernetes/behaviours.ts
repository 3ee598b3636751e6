import { type KubernetesMinor, newestKubernetes } from '@yurt-toolkit/schemas';

export interface ValidationOptions {
  readonly kubernetes: KubernetesMinor;
  /**
   * Judge as OpenYurt's webhooks do, with the Kubernetes library that `kubernetes` names: the spec
   * alone, and none of the leniencies that an API server switches on.
   */
  readonly webhook?: boolean;
}

export const newestServer: ValidationOptions = { kubernetes: newestKubernetes };

interface Availability {
  readonly since: KubernetesMinor;
  /** The first library that behaves so unasked, where that is later than the server. */
  readonly librarySince?: KubernetesMinor;
}

const notYet = Infinity;

/** All that depends on the Kubernetes version, for a server with its default feature gates. */
const behaviours = {
  // Feature gates, under their own names. While one is off the server drops its fields unread.
  AnyVolumeDataSource: { since: 24 },
  DynamicResourceAllocation: { since: 34 },
  EnvFiles: { since: notYet, librarySince: 34 },
  EphemeralContainers: { since: 23 },
  GenericEphemeralVolume: { since: 21 },
  HostnameOverride: { since: notYet, librarySince: 34 },
  IdentifyPodOS: { since: 24 },
  ImageVolume: { since: notYet },
  InPlacePodVerticalScaling: { since: 33, librarySince: 27 },
  MatchLabelKeysInPodAffinity: { since: 31 },
  MatchLabelKeysInPodTopologySpread: { since: 27 },
  MinDomainsInPodTopologySpread: { since: 27 },
  NodeInclusionPolicyInPodTopologySpread: { since: 26 },
  NonPreemptingPriority: { since: 19 },
  ConfigurableFSGroupPolicy: { since: 20 },
  PodAffinityNamespaceSelector: { since: 22 },
  PodLevelResources: { since: 34 },
  PodLifecycleSleepAction: { since: 30 },
  PodSchedulingReadiness: { since: 27 },
  PodSecurity: { since: 23 },
  ProbeTerminationGracePeriod: { since: 25 },
  ProcMountType: { since: 33 },
  RecursiveReadOnlyMounts: { since: 31 },
  SELinuxChangePolicy: { since: 33 },
  SELinuxMount: { since: notYet },
  SidecarContainers: { since: 29, librarySince: 28 },
  StatefulSetAutoDeletePVC: { since: 27 },
  StatefulSetMinReadySeconds: { since: 23 },
  StatefulSetStartOrdinal: { since: 27 },
  SupplementalGroupsPolicy: { since: 33 },
  UserNamespacesSupport: { since: 33 },
  VolumeAttributesClass: { since: 34 },
  WindowsHostProcessContainers: { since: 23 },

  // What later versions accept.
  privilegedContainers: { since: 18, librarySince: notYet },
  imageVolumeSource: { since: 18, librarySince: 34 },
  sctp: { since: 19 },
  hugePagesInDownwardApi: { since: 23, librarySince: 27 },
  severalHugePageSizes: { since: 19, librarySince: 22 },
  ephemeralBlockDevices: { since: 23 },
  slashesInSysctlNames: { since: 25 },
  longDnsSearchLists: { since: 26, librarySince: 28 },
  readWriteOncePod: { since: 27, librarySince: 29 },
  hostIpsInDownwardApi: { since: 29, librarySince: 32 },
  relaxedVariableNames: { since: 32, librarySince: notYet },
  relaxedDnsSearches: { since: 33, librarySince: notYet },
  zeroSleep: { since: 33, librarySince: notYet },
  sidecarResizePolicy: { since: 33, librarySince: notYet },
  strayRestartPoliciesAreDropped: { since: 34, librarySince: notYet },
  spreadKeysMergeIntoSelector: { since: 34, librarySince: notYet },
  statefulSetHistoryLimitCanChange: { since: 31 },

  // What later versions refuse.
  deletionCostIsChecked: { since: 22 },
  hugePagesAreWhole: { since: 21 },
  selectorValuesAreChecked: { since: 26 },
  seccompAnnotationsAreIgnored: { since: 27 },
  spreadSelectorIsChecked: { since: 27 },
  hostSysctlsAreChecked: { since: 29 },
  nodeAffinityValuesAreChecked: { since: 33 },
  tokenPathIsChecked: { since: 30 },
  dataSourceGroupIsChecked: { since: 29 },
  statefulSetTemplateIsChecked: { since: 34 },
  statefulSetClaimsAreChecked: { since: 34 },
  userNamespacesExcludeDevices: { since: 34 },
} as const satisfies Record<string, Availability>;

export type Behaviour = keyof typeof behaviours;

/** The first version with the behaviour, or `Infinity` if no supported version has it. */
export function firstVersionWith(behaviour: Behaviour, asLibrary = false): KubernetesMinor {
  const { since, librarySince }: Availability = behaviours[behaviour];
  return asLibrary ? (librarySince ?? since) : since;
}

const ofServers: ReadonlySet<Behaviour>[] = [];
const ofLibraries: ReadonlySet<Behaviour>[] = [];

export function behavioursOf({ kubernetes, webhook }: ValidationOptions): ReadonlySet<Behaviour> {
  const byVersion = webhook ? ofLibraries : ofServers;
  return (byVersion[kubernetes] ??= behavioursAt(kubernetes, webhook === true));
}

function behavioursAt(version: KubernetesMinor, asLibrary: boolean): Set<Behaviour> {
  const all = Object.keys(behaviours) as Behaviour[];
  return new Set(all.filter((behaviour) => version >= firstVersionWith(behaviour, asLibrary)));
}
