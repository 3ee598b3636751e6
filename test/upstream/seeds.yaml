# Valid resources, from which the mutants are made. They are model-written.
# A changed seed makes other mutants, for which nothing is recorded yet.
parts:
  - &labels { app: web }
  - &selector { matchLabels: *labels }
  - &plain
    metadata: { labels: *labels }
    spec:
      containers:
        - name: web
          image: web:1
          env: [{ name: MODE, value: edge }, { name: LEVEL, value: info }]
          ports: [{ name: http, containerPort: 8080 }]
  - &rich
    metadata: { labels: { app: web, tier: front }, annotations: { note: 'a<b & c' } }
    spec:
      nodeSelector: { disk: ssd }
      tolerations: [{ key: site, operator: Exists }]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: arch, operator: In, values: [arm64] }] }]
      securityContext: { runAsUser: 1000 }
      initContainers: [{ name: setup, image: setup, command: [sh, -c, 'true'] }]
      containers:
        - name: web
          image: web:1
          env: [{ name: NODE, valueFrom: { fieldRef: { fieldPath: spec.nodeName } } }]
          resources: { requests: { cpu: 0.1, memory: 64Mi }, limits: { memory: 1024Mi } }
          readinessProbe: { httpGet: { port: 8080 } }
          securityContext: { readOnlyRootFilesystem: true }
          volumeMounts: [{ name: config, mountPath: /etc/web }]
        - { name: log, image: 'log:2', livenessProbe: { tcpSocket: { port: 9090 } } }
      volumes:
        - { name: config, configMap: { name: web } }
        - { name: cache, emptyDir: {} }
  - &claims
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
  - &east
    name: east
    replicas: 2
    nodeSelectorTerm:
      matchExpressions: [{ key: apps.openyurt.io/nodepool, operator: In, values: [east] }]
  - &west
    name: west
    replicas: 1
    nodeSelectorTerm:
      matchExpressions: [{ key: apps.openyurt.io/nodepool, operator: In, values: [west] }]
    tolerations: [{ key: site, operator: Equal, value: west, effect: NoSchedule }]
  - &topology
    selector: *selector
    workloadTemplate:
      deploymentTemplate: { metadata: { labels: *labels }, spec: { selector: *selector, template: *plain } }
    topology: { pools: [*east, *west] }
  - &daemon
    selector: *selector
    nodepoolSelector: { matchLabels: { tier: edge } }
    workloadTemplate:
      deploymentTemplate:
        metadata: { labels: *labels }
        spec: { replicas: 2, selector: *selector, template: *plain }
  - &entries
    - pools: [east]
      items: [{ replicas: 3 }, { image: { containerName: web, imageClaim: 'web:2' } }]
    - pools: ['*']
      patches:
        - operation: add
          path: /spec/template/spec/containers/0/env/-
          value: { name: SITE, value: '{{nodepool}}' }
  - &node-settings
    type: Edge
    labels: { region: north }
    annotations: { owner: stores }
    taints: [{ key: site, value: north, effect: NoSchedule }]

# Each seed is a list of resources, and the first is the one that is changed.
families:
  sets:
    - - apiVersion: apps.openyurt.io/v1beta1
        kind: YurtAppSet
        spec:
          pools: [east, west]
          workload:
            workloadTemplate:
              deploymentTemplate: { spec: { selector: *selector, template: *plain } }
            workloadTweaks:
              - pools: [east]
                tweaks: { replicas: 3, containerImages: [{ name: web, targetImage: 'web:2' }] }
              - nodepoolSelector: { matchLabels: { zone: b } }
                tweaks:
                  patches:
                    - operation: add
                      path: /spec/template/spec/containers/0/env/-
                      value: { name: SITE, value: '{{nodepool-name}}' }
                    - { operation: replace, path: /spec/template/spec/containers/0/image, value: 'web:3' }
    - - apiVersion: apps.openyurt.io/v1beta1
        kind: YurtAppSet
        spec:
          nodepoolSelector: { matchExpressions: [{ key: zone, operator: In, values: [a] }] }
          revisionHistoryLimit: 3
          workload:
            workloadTemplate:
              deploymentTemplate:
                metadata: { labels: { team: stores }, annotations: { note: one } }
                spec:
                  replicas: 2
                  strategy: { rollingUpdate: { maxSurge: 1 } }
                  selector: *selector
                  template: *rich
    - - apiVersion: apps.openyurt.io/v1beta1
        kind: YurtAppSet
        spec:
          pools: [east]
          workload:
            workloadTemplate:
              deploymentTemplate: { spec: { selector: *selector, template: *plain } }
            workloadTweaks:
              - pools: [east]
                tweaks:
                  patches:
                    - { operation: add, path: /spec/template/spec/nodeSelector, value: { disk: ssd } }
                    - { operation: remove, path: /spec/template/spec/containers/0/env/1 }
                    - { operation: add, path: /spec/minReadySeconds, value: 5 }
  stateful-sets:
    - - apiVersion: apps.openyurt.io/v1beta1
        kind: YurtAppSet
        spec:
          pools: [east]
          workload:
            workloadTemplate:
              statefulSetTemplate:
                metadata: { labels: { team: stores } }
                spec: { serviceName: web, selector: *selector, template: *plain, volumeClaimTemplates: *claims }
            workloadTweaks: [{ pools: [east], tweaks: { replicas: 2 } }]
  alpha-sets:
    - [{ apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppSet, spec: *topology }]
    - - apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppSet
        spec:
          selector: *selector
          revisionHistoryLimit: 3
          workloadTemplate:
            deploymentTemplate: { metadata: { labels: *labels }, spec: { selector: *selector, template: *rich } }
          topology: { pools: [*east] }
  alpha-sets-with-more:
    - - apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppSet
        spec:
          selector: *selector
          workloadTemplate:
            deploymentTemplate: { metadata: { labels: *labels }, spec: { template: *plain } }
          topology:
            pools:
              - <<: *east
                patch:
                  metadata: { labels: { site: east } }
                  spec: { template: { spec: { containers: [{ name: web, image: 'web:2' }] } } }
    - - apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppSet
        spec:
          selector: *selector
          workloadTemplate:
            statefulSetTemplate:
              metadata: { labels: *labels }
              spec: { serviceName: web, template: *plain, volumeClaimTemplates: *claims }
          topology: { pools: [*east] }
  # These have no pool, so only the webhook sees their templates.
  idle-sets:
    - - apiVersion: apps.openyurt.io/v1beta1
        kind: YurtAppSet
        spec:
          nodepoolSelector: { matchLabels: { tier: none } }
          workload:
            workloadTemplate:
              deploymentTemplate: { metadata: { labels: *labels }, spec: { selector: *selector, template: *rich } }
    - - apiVersion: apps.openyurt.io/v1beta1
        kind: YurtAppSet
        spec:
          workload:
            workloadTemplate:
              statefulSetTemplate:
                spec: { serviceName: web, selector: *selector, template: *plain, volumeClaimTemplates: *claims }
            workloadTweaks: [{ pools: [east], tweaks: { containerImages: [{ name: web, targetImage: 'web:2' }] } }]
  idle-alpha-sets:
    - [{ apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppSet, spec: { <<: *topology, topology: {} } }]
    - - apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppSet
        spec:
          selector: *selector
          workloadTemplate:
            statefulSetTemplate:
              metadata: { labels: *labels }
              spec: { serviceName: web, template: *plain, volumeClaimTemplates: *claims }
  idle-daemons:
    - - apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppDaemon
        spec: { <<: *daemon, nodepoolSelector: { matchLabels: { tier: none } } }
  united-deployments:
    - [{ apiVersion: apps.openyurt.io/v1alpha1, kind: UnitedDeployment, spec: *topology }]
  daemons:
    - [{ apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppDaemon, spec: *daemon }]
    - - apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppDaemon
        spec:
          selector: *selector
          nodepoolSelector: { matchExpressions: [{ key: zone, operator: In, values: [b] }] }
          workloadTemplate:
            deploymentTemplate: { metadata: { labels: *labels }, spec: { template: *rich } }
  daemon-overriders:
    - - apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppOverrider
        subject: { apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppDaemon }
        entries: *entries
      - { apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppDaemon, spec: *daemon }
  set-overriders:
    - - apiVersion: apps.openyurt.io/v1alpha1
        kind: YurtAppOverrider
        subject: { apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppSet }
        entries: *entries
      - { apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppSet, spec: *topology }
  alpha-pools:
    - [{ apiVersion: apps.openyurt.io/v1alpha1, kind: NodePool, spec: *node-settings }]
  beta-pools:
    - [{ apiVersion: apps.openyurt.io/v1beta1, kind: NodePool, spec: *node-settings }]
    - [{ apiVersion: apps.openyurt.io/v1beta1, kind: NodePool, spec: { type: Cloud } }]
  leader-pools:
    - [{ apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, spec: *node-settings }]
    - - apiVersion: apps.openyurt.io/v1beta2
        kind: NodePool
        spec:
          type: Edge
          hostNetwork: true
          interConnectivity: true
          enableLeaderElection: true
          leaderElectionStrategy: mark
          leaderNodeLabelSelector: { role: leader }
          leaderReplicas: 2
          poolScopeMetadata: [{ group: '', version: v1, resource: configmaps }]
  alpha-platform-admins:
    - - apiVersion: iot.openyurt.io/v1alpha2
        kind: PlatformAdmin
        spec: { poolName: east, platform: edgex, components: [{ name: edgex-core-data }] }
  beta-platform-admins:
    - - apiVersion: iot.openyurt.io/v1beta1
        kind: PlatformAdmin
        spec: { version: napa, nodepools: [east], components: [{ name: yurt-iot-dock }] }
