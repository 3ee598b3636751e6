# Valid workloads, which together use every field outside the pod template.
rolling:
  kind: Deployment
  metadata:
    labels: { app.kubernetes.io/name: web }
    annotations: { example.com/owner: The shop team }
  spec:
    replicas: 3
    minReadySeconds: 10
    progressDeadlineSeconds: 100
    revisionHistoryLimit: 5
    strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 0, maxUnavailable: 50% } }
    selector:
      matchLabels: { app: web }
      matchExpressions:
        - { key: tier, operator: In, values: [front] }
        - { key: canary, operator: DoesNotExist }
    template: &template
      metadata: { labels: { app: web, tier: front } }
      spec: { containers: [{ name: web, image: web:1 }] }
recreate:
  kind: Deployment
  spec:
    strategy: { type: Recreate }
    selector: { matchLabels: { app: web } }
    template: *template
ordered:
  kind: StatefulSet
  spec:
    replicas: 2
    serviceName: web
    minReadySeconds: 5
    revisionHistoryLimit: 5
    podManagementPolicy: Parallel
    ordinals: { start: 1 }
    updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1, maxUnavailable: 1 } }
    persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete, whenScaled: Retain }
    selector: { matchLabels: { app: web } }
    template: *template
claims:
  kind: StatefulSet
  spec:
    serviceName: web
    updateStrategy: { type: OnDelete }
    selector: { matchLabels: { app: web } }
    template:
      metadata: { labels: { app: web } }
      spec:
        containers:
          - name: web
            image: web:1
            volumeMounts: [{ name: data, mountPath: /data }]
            volumeDevices: [{ name: raw, devicePath: /dev/xvda }]
        volumes: [{ name: data, hostPath: { path: /data } }]
    volumeClaimTemplates:
      - metadata: { name: data, labels: { tier: fast }, annotations: { note: kept } }
        spec:
          accessModes: [ReadWriteOnce, ReadOnlyMany]
          storageClassName: local
          selector: { matchExpressions: [{ key: disk, operator: In, values: [ssd] }] }
          resources: { requests: { storage: 1Gi }, limits: { storage: 2Gi } }
      - metadata: { name: raw }
        spec: { accessModes: [ReadWriteOnce], volumeMode: Block, resources: { requests: { storage: 5G } } }
data-sources:
  kind: StatefulSet
  spec:
    serviceName: web
    selector: { matchLabels: { app: web } }
    template: *template
    volumeClaimTemplates:
      - metadata: { name: data }
        spec:
          accessModes: [ReadWriteOnce]
          volumeAttributesClassName: gold
          resources: { requests: { storage: 1Gi } }
          dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly }
          dataSourceRef: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly }
