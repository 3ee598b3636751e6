# Valid pod templates, which together use every field that the API server checks.
# Each is tried in a Deployment and in a StatefulSet, and gets a plain container if it has none.
# They are small, because the time that the server takes goes with their size.
ports:
  spec:
    initContainers:
      - { name: setup, image: busybox, ports: [{ containerPort: 80, hostPort: 8080 }] }
    containers:
      - name: web
        image: registry.example.com:5000/shop/web:1.2
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: File
        command: [web]
        ports:
          - { name: http, containerPort: 80, hostPort: 8080, protocol: TCP }
          - { name: dns, containerPort: 53, hostPort: 8080, protocol: UDP }
      - name: proxy
        image: envoy:1.30
        ports: [{ containerPort: 81, hostPort: 8080, hostIP: 192.0.2.1 }]
host:
  spec:
    hostNetwork: true
    hostPID: true
    hostIPC: true
    dnsPolicy: ClusterFirstWithHostNet
    securityContext: { sysctls: [{ name: kernel.hostname, value: edge }] }
    initContainers: [{ name: setup, image: busybox, ports: [{ containerPort: 502 }] }]
    containers:
      - name: web
        image: modbus:2
        securityContext: { privileged: true }
        ports: [{ containerPort: 502 }, { containerPort: 503, hostPort: 503 }]
        volumeMounts: [{ name: dev, mountPath: /dev, mountPropagation: Bidirectional }]
    volumes: [{ name: dev, hostPath: { path: /dev, type: Directory } }]
environment:
  spec:
    containers:
      - name: web
        image: web:1
        env:
          - { name: MODE, value: edge }
          - { name: NODE, valueFrom: { fieldRef: { apiVersion: v1, fieldPath: spec.nodeName } } }
          - { name: APP, valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } }
          - { name: CPU, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1m } } }
          - { name: RAM, valueFrom: { resourceFieldRef: { resource: requests.memory, divisor: 1Mi } } }
          - { name: URL, valueFrom: { configMapKeyRef: { name: settings, key: url } } }
          - { name: KEY, valueFrom: { secretKeyRef: { name: login, key: api.key, optional: true } } }
        envFrom:
          - { prefix: APP_, configMapRef: { name: settings } }
          - { secretRef: { name: login } }
resources:
  spec:
    runtimeClassName: kata
    overhead: { cpu: 100m, memory: 64Mi }
    initContainers: [{ name: setup, image: busybox, resources: { limits: { cpu: 2 } } }]
    containers:
      - name: web
        image: web:1
        resources:
          requests: { cpu: 250m, memory: 1G, example.com/gpu: 1, hugepages-2Mi: 4Mi }
          limits: { cpu: 1, memory: 1Gi, ephemeral-storage: 2Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi }
        resizePolicy:
          - { resourceName: cpu, restartPolicy: NotRequired }
          - { resourceName: memory, restartPolicy: RestartContainer }
pod-resources:
  spec:
    resources: { requests: { cpu: 1 }, limits: { cpu: 2, memory: 1Gi, hugepages-2Mi: 4Mi } }
    resourceClaims:
      - { name: gpu, resourceClaimName: shared-gpu }
      - { name: nic, resourceClaimTemplateName: nic }
    initContainers:
      - { name: log, image: log:1, restartPolicy: Always, resources: { requests: { cpu: 250m } } }
      - { name: setup, image: busybox, resources: { requests: { cpu: 500m, memory: 512Mi } } }
    containers:
      - name: web
        image: web:1
        resources:
          limits: { cpu: 500m, memory: 512Mi, hugepages-2Mi: 2Mi }
          claims: [{ name: gpu }, { name: nic, request: first }]
probes:
  spec:
    terminationGracePeriodSeconds: 60
    readinessGates: [{ conditionType: example.com/ready }]
    containers:
      - name: web
        image: web:1
        ports: [{ name: http, containerPort: 80 }]
        livenessProbe:
          httpGet: { path: /live, port: http, scheme: HTTP, httpHeaders: [{ name: X-Probe, value: live }] }
          initialDelaySeconds: 5
          successThreshold: 1
          terminationGracePeriodSeconds: 10
        readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 5, successThreshold: 2 }
        startupProbe: { exec: { command: [started] }, timeoutSeconds: 2, failureThreshold: 30 }
        lifecycle:
          postStart: { exec: { command: [hello] } }
          preStop: { httpGet: { port: 80 } }
sidecars:
  spec:
    initContainers:
      - name: log
        image: log:1
        restartPolicy: Always
        readinessProbe: { grpc: { port: 9000, service: log } }
        lifecycle: { preStop: { sleep: { seconds: 30 } } }
      - { name: setup, image: busybox }
    containers:
      - name: web
        image: web:1
        livenessProbe: { grpc: { port: 9001 } }
        lifecycle: { postStart: { sleep: { seconds: 1 } }, preStop: { tcpSocket: { port: 80 } } }
mounts:
  spec:
    containers:
      - name: web
        image: web:1
        volumeMounts:
          - { name: cache, mountPath: /cache, subPath: web }
          - { name: cache, mountPath: /logs, subPathExpr: $(POD), mountPropagation: HostToContainer }
          - { name: scratch, mountPath: /scratch, readOnly: true, recursiveReadOnly: Enabled }
        volumeDevices: [{ name: disk, devicePath: /dev/xvda }]
    volumes:
      - { name: cache, emptyDir: { medium: Memory, sizeLimit: 64Mi } }
      - { name: scratch }
      - { name: disk, persistentVolumeClaim: { claimName: disk } }
files:
  spec:
    volumes:
      - name: settings
        configMap: { name: settings, defaultMode: 420, items: [{ key: a, path: etc/a, mode: 256 }] }
      - name: login
        secret: { secretName: login, defaultMode: 256, items: [{ key: b, path: b }] }
      - name: about
        downwardAPI:
          defaultMode: 420
          items:
            - { path: labels, fieldRef: { fieldPath: metadata.labels }, mode: 420 }
            - { path: cpu, resourceFieldRef: { containerName: web, resource: limits.cpu } }
projected:
  spec:
    serviceAccountName: web
    volumes:
      - name: all
        projected:
          defaultMode: 420
          sources:
            - configMap: { name: settings, items: [{ key: a, path: a }] }
            - secret: { name: login, items: [{ key: b, path: b }] }
            - downwardAPI: { items: [{ path: name, fieldRef: { fieldPath: metadata.name } }] }
            - serviceAccountToken: { path: token, audience: vault, expirationSeconds: 600 }
ephemeral:
  spec:
    containers: [{ name: web, image: web:1, volumeDevices: [{ name: disk, devicePath: /dev/xvda }] }]
    volumes:
      - name: disk
        ephemeral:
          volumeClaimTemplate:
            metadata: { labels: { tier: fast }, annotations: { note: scratch } }
            spec:
              accessModes: [ReadWriteOnce]
              volumeMode: Block
              resources: { requests: { storage: 1Gi } }
              dataSource: { kind: PersistentVolumeClaim, name: golden }
network-storage:
  spec:
    volumes:
      - { name: nfs, nfs: { server: nas.example.com, path: /export } }
      - { name: csi, csi: { driver: csi.example.com, nodePublishSecretRef: { name: login } } }
      - name: iscsi
        iscsi:
          targetPortal: 192.0.2.1:3260
          iqn: iqn.2001-04.com.example:disk
          initiatorName: eui.0123456789abcdef
          lun: 0
          chapAuthSession: true
          secretRef: { name: login }
      - { name: fc, fc: { targetWWNs: [50060e801049cfd1], lun: 1 } }
      - { name: wwid, fc: { wwids: [3600508b400105e21] } }
      - { name: flex, flexVolume: { driver: example.com/lvm, options: { size: 1g } } }
      - { name: git, gitRepo: { repository: 'https://example.com/site.git', directory: site } }
      - { name: rbd, rbd: { monitors: ['192.0.2.1:6789'], image: disk } }
      - { name: ceph, cephfs: { monitors: ['192.0.2.1:6789'] } }
      - { name: gluster, glusterfs: { endpoints: gluster, path: data } }
vendor-storage:
  spec:
    volumes:
      - { name: aws, awsElasticBlockStore: { volumeID: vol-1, partition: 1 } }
      - { name: gce, gcePersistentDisk: { pdName: disk, partition: 1 } }
      - { name: blob, azureDisk: { diskName: disk, diskURI: 'https://example.com/disk', cachingMode: None } }
      - { name: managed, azureDisk: { diskName: disk, diskURI: /subscriptions/1, kind: Managed } }
      - { name: share, azureFile: { secretName: login, shareName: data } }
      - { name: cinder, cinder: { volumeID: disk, secretRef: { name: login } } }
      - { name: flocker, flocker: { datasetName: data } }
      - { name: photon, photonPersistentDisk: { pdID: disk } }
      - { name: portworx, portworxVolume: { volumeID: disk } }
      - { name: quobyte, quobyte: { registry: 'example.com:7861', volume: data, tenant: shop } }
      - { name: scale, scaleIO: { gateway: example.com, system: a, volumeName: b, secretRef: { name: login } } }
      - { name: os, storageos: { volumeName: data, volumeNamespace: shop, secretRef: { name: login } } }
      - { name: vsphere, vsphereVolume: { volumePath: disk.vmdk } }
security:
  spec:
    os: { name: linux }
    shareProcessNamespace: true
    securityContext:
      runAsUser: 1000
      runAsGroup: 1000
      runAsNonRoot: true
      fsGroup: 2000
      fsGroupChangePolicy: OnRootMismatch
      supplementalGroups: [3000]
      supplementalGroupsPolicy: Strict
      seLinuxChangePolicy: Recursive
      seLinuxOptions: { level: 's0:c1' }
      seccompProfile: { type: RuntimeDefault }
      sysctls: [{ name: net.core.somaxconn, value: '1024' }, { name: kernel.shmmax, value: '1' }]
    containers:
      - name: web
        image: web:1
        securityContext:
          runAsUser: 1001
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: { add: [NET_ADMIN], drop: [ALL] }
          seccompProfile: { type: Localhost, localhostProfile: profiles/web.json }
          appArmorProfile: { type: Localhost, localhostProfile: web }
user-namespace:
  spec:
    hostUsers: false
    containers: [{ name: web, image: web:1, securityContext: { procMount: Unmasked } }]
annotations:
  metadata:
    finalizers: [example.com/drain]
    annotations:
      controller.kubernetes.io/pod-deletion-cost: '-5'
      seccomp.security.alpha.kubernetes.io/pod: runtime/default
      container.seccomp.security.alpha.kubernetes.io/web: localhost/web.json
      container.apparmor.security.beta.kubernetes.io/web: runtime/default
      scheduler.alpha.kubernetes.io/tolerations: '[{"key":"edge","operator":"Exists"}]'
  spec:
    securityContext: { seccompProfile: { type: RuntimeDefault }, appArmorProfile: { type: RuntimeDefault } }
    containers: [{ name: web, image: web:1, securityContext: {} }]
windows:
  spec:
    os: { name: windows }
    hostNetwork: true
    securityContext:
      windowsOptions: { hostProcess: true, runAsUserName: NT AUTHORITY\SYSTEM }
    containers:
      - name: web
        image: web:1
        securityContext:
          windowsOptions: { hostProcess: true, gmsaCredentialSpecName: web, gmsaCredentialSpec: '{}' }
node-affinity:
  spec:
    nodeSelector: { kubernetes.io/arch: arm64 }
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions:
                - { key: disk, operator: In, values: [ssd] }
                - { key: cores, operator: Gt, values: ['2'] }
              matchFields: [{ key: metadata.name, operator: NotIn, values: [node-1] }]
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 10
            preference:
              matchExpressions: [{ key: gpu, operator: Exists }, { key: zone, operator: NotIn, values: [a] }]
    tolerations:
      - { key: edge, operator: Equal, value: shop, effect: NoSchedule }
      - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60 }
      - { operator: Exists }
pod-affinity:
  metadata: { labels: { tier: front } }
  spec:
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: { matchExpressions: [{ key: app, operator: In, values: [cache] }] }
            namespaces: [shop]
            namespaceSelector: { matchLabels: { team: shop } }
            matchLabelKeys: [tier]
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: zone
              labelSelector: { matchLabels: { app: web } }
              matchLabelKeys: [pod-template-hash]
              mismatchLabelKeys: [tier]
spread:
  spec:
    priorityClassName: high
    preemptionPolicy: Never
    schedulingGates: [{ name: example.com/quota }]
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        minDomains: 2
        nodeAffinityPolicy: Honor
        nodeTaintsPolicy: Ignore
        labelSelector: { matchLabels: { app: web } }
        matchLabelKeys: [pod-template-hash]
      - maxSkew: 2
        topologyKey: zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: { matchExpressions: [{ key: app, operator: Exists }] }
names:
  spec:
    hostname: web
    subdomain: shop
    nodeName: node-1.example.com
    serviceAccount: web
    restartPolicy: Always
    imagePullSecrets: [{ name: registry }]
    dnsPolicy: None
    dnsConfig:
      nameservers: [192.0.2.1, '2001:db8::1', 192.0.2.3]
      searches: [shop.example.com, example.com.]
      options: [{ name: ndots, value: '2' }]
    hostAliases: [{ ip: 192.0.2.30, hostnames: [plc.local] }]
