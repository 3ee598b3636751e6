# A case for each row of the table in packages/core/src/kubernetes/behaviours.ts: some versions
# accept it and others refuse it. A feature gate is tried with a bad value, which is dropped unread
# while the gate is off. `container`, `spec`, `metadata` and `set` extend a plain pod and workload.
AnyVolumeDataSource:
  set:
    volumeClaimTemplates:
      - metadata: { name: data }
        spec:
          <<: &claim { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
          dataSourceRef: { kind: Backup, name: nightly }
ConfigurableFSGroupPolicy: { spec: { securityContext: { fsGroupChangePolicy: Never } } }
DynamicResourceAllocation: { container: { resources: { claims: [{ name: gpu }] } } }
EnvFiles:
  container: { env: [{ name: A, valueFrom: { fileKeyRef: { volumeName: env, path: a, key: A } } }] }
  spec: { volumes: [{ name: env, emptyDir: {} }] }
EphemeralContainers: { spec: { ephemeralContainers: [{ name: debug, image: busybox }] } }
GenericEphemeralVolume:
  spec: { volumes: [{ name: data, ephemeral: { volumeClaimTemplate: { spec: *claim } } }] }
IdentifyPodOS: { spec: { os: { name: plan9 } } }
ImageVolume: { spec: { volumes: [{ name: models, image: { reference: models:1 } }] } }
InPlacePodVerticalScaling: { container: { resizePolicy: [{ resourceName: gpu, restartPolicy: NotRequired }] } }
MatchLabelKeysInPodAffinity:
  spec:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: zone, matchLabelKeys: [app] }]
MatchLabelKeysInPodTopologySpread:
  spec:
    topologySpreadConstraints:
      - { <<: &spread { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule }, matchLabelKeys: [app] }
MinDomainsInPodTopologySpread: { spec: { topologySpreadConstraints: [{ <<: *spread, minDomains: 0 }] } }
NodeInclusionPolicyInPodTopologySpread:
  spec: { topologySpreadConstraints: [{ <<: *spread, nodeTaintsPolicy: Never }] }
NonPreemptingPriority: { spec: { preemptionPolicy: Always } }
PodAffinityNamespaceSelector:
  spec:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - { topologyKey: zone, namespaceSelector: { matchLabels: { a b: c } } }
PodLevelResources: { spec: { resources: { limits: { storage: 1Gi } } } }
PodLifecycleSleepAction: { container: { lifecycle: { preStop: { sleep: { seconds: 5 } } } } }
PodLifecycleSleepAction, too long: { container: { lifecycle: { preStop: { sleep: { seconds: 50 } } } } }
PodSchedulingReadiness: { spec: { schedulingGates: [{ name: a b }] } }
ProbeTerminationGracePeriod:
  container: { livenessProbe: { tcpSocket: { port: 80 }, terminationGracePeriodSeconds: 0 } }
ProcMountType: { container: { securityContext: { procMount: Masked } } }
RecursiveReadOnlyMounts:
  container: { volumeMounts: [{ name: data, mountPath: /data, recursiveReadOnly: Enabled }] }
  spec: { volumes: [{ name: data }] }
SELinuxChangePolicy: { spec: { securityContext: { seLinuxChangePolicy: Never } } }
SELinuxMount: { spec: { securityContext: { seLinuxChangePolicy: MountOption } } }
SidecarContainers:
  spec:
    initContainers: [{ name: log, image: log:1, restartPolicy: Always, readinessProbe: { tcpSocket: { port: 80 } } }]
StatefulSetAutoDeletePVC: { set: { persistentVolumeClaimRetentionPolicy: { whenDeleted: Keep } } }
StatefulSetMinReadySeconds: { set: { minReadySeconds: -1 } }
StatefulSetStartOrdinal: { set: { ordinals: { start: -1 } } }
SupplementalGroupsPolicy: { spec: { securityContext: { supplementalGroupsPolicy: Never } } }
UserNamespacesSupport: { spec: { hostUsers: false, hostPID: true } }
VolumeAttributesClass:
  set: { volumeClaimTemplates: [{ metadata: { name: data }, spec: { <<: *claim, volumeAttributesClassName: a b } }] }
WindowsHostProcessContainers: { spec: { securityContext: { windowsOptions: { hostProcess: true } } } }
WindowsHostProcessContainers, valid:
  spec: { hostNetwork: true, securityContext: { windowsOptions: { hostProcess: true } } }

sctp: { container: { ports: [{ containerPort: 80, protocol: SCTP }] } }
hugePagesInDownwardApi:
  container: { env: [{ name: A, valueFrom: { resourceFieldRef: { resource: limits.hugepages-2Mi } } }] }
severalHugePageSizes: { container: { resources: { limits: { cpu: 1, hugepages-2Mi: 2Mi, hugepages-1Gi: 1Gi } } } }
slashesInSysctlNames: { spec: { securityContext: { sysctls: [{ name: net/core/somaxconn, value: '1' }] } } }
longDnsSearchLists: { spec: { dnsConfig: { searches: [a, b, c, d, e, f, g] } } }
readWriteOncePod:
  set: { volumeClaimTemplates: [{ metadata: { name: data }, spec: { <<: *claim, accessModes: [ReadWriteOncePod] } }] }
hostIpsInDownwardApi: { container: { env: [{ name: A, valueFrom: { fieldRef: { fieldPath: status.hostIPs } } }] } }
relaxedVariableNames: { container: { env: [{ name: 'Logging:Level' }] } }
relaxedDnsSearches: { spec: { dnsConfig: { searches: [_sip._tcp.example.com] } } }
zeroSleep: { container: { lifecycle: { preStop: { sleep: { seconds: 0 } } } } }
sidecarResizePolicy:
  spec:
    initContainers: [{ name: setup, image: busybox, resizePolicy: [{ resourceName: cpu, restartPolicy: RestartContainer }] }]
strayRestartPoliciesAreDropped: { container: { restartPolicy: Always } }
strayRestartPoliciesAreDropped, init: { spec: { initContainers: [{ name: setup, image: busybox, restartPolicy: Never }] } }
spreadKeysMergeIntoSelector:
  spec:
    topologySpreadConstraints: [{ <<: *spread, labelSelector: { matchLabels: { tier: a } }, matchLabelKeys: [tier] }]

deletionCostIsChecked: { metadata: { annotations: { controller.kubernetes.io/pod-deletion-cost: high } } }
hugePagesAreWhole: { container: { resources: { limits: { cpu: 1, hugepages-2Mi: 3Mi } } } }
ProbeTerminationGracePeriod, readiness:
  container: { readinessProbe: { tcpSocket: { port: 80 }, terminationGracePeriodSeconds: 5 } }
selectorValuesAreChecked:
  spec:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: &selector { matchExpressions: [{ key: app, operator: In, values: [a b] }] }
selectorValuesAreChecked, claim:
  set: { volumeClaimTemplates: [{ metadata: { name: data }, spec: { <<: *claim, selector: *selector } }] }
spreadSelectorIsChecked: { spec: { topologySpreadConstraints: [{ <<: *spread, labelSelector: *selector }] } }
hostSysctlsAreChecked:
  spec: { hostNetwork: true, securityContext: { sysctls: [{ name: net.core.somaxconn, value: '1' }] } }
nodeAffinityValuesAreChecked:
  spec: { affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [*selector] } } } }
statefulSetTemplateIsChecked:
  metadata: { annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined } }
  spec: { securityContext: { appArmorProfile: { type: RuntimeDefault } } }
statefulSetClaimsAreChecked:
  set:
    volumeClaimTemplates: [{ metadata: { name: data }, spec: { <<: *claim, dataSource: { kind: Backup, name: nightly } } }]
dataSourceGroupIsChecked:
  set:
    volumeClaimTemplates:
      - { metadata: { name: data }, spec: { <<: *claim, dataSourceRef: { apiGroup: a b, kind: Backup, name: nightly } } }
userNamespacesExcludeDevices:
  container: { volumeDevices: [{ name: data, devicePath: /dev/xvda }] }
  spec: { hostUsers: false, volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }] }
a missing serviceName: { set: { serviceName: '' } }
tokenPathIsChecked:
  spec: { volumes: [{ name: token, projected: { sources: [{ serviceAccountToken: { path: /token } }] } }] }
