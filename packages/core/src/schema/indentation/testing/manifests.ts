const appSet = `# The gate's web front end.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: gate-web
  namespace: harbour
  labels:
    app.kubernetes.io/name: gate-web
    tier: edge
spec:
  nodepoolSelector:
    matchExpressions:
      - key: cargo
        operator: In
        values:
          - bulk
          - liquid
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels:
            app: gate-web
        spec:
          replicas: 2
          strategy:
            type: RollingUpdate
            rollingUpdate:
              maxSurge: 1
              maxUnavailable: 0
          selector:
            matchLabels:
              app: gate-web
          template:
            metadata:
              labels:
                app: gate-web
              annotations:
                prometheus.io/scrape: "true"
            spec:
              serviceAccountName: gate

              containers:
                # Serves the barrier's screen.
                - name: web
                  image: nginx:1.27.3 # pinned
                  command: ["/bin/sh", "-c"]
                  args:
                    - |
                      echo starting
                      if true; then
                        exec nginx
                      fi
                  ports:
                    - name: http
                      containerPort: 8080
                    - containerPort: 9090
                      protocol: TCP
                  env:
                    - name: BANNER
                      value: >-
                        Welcome to
                        the harbour
                    - name: TOKEN
                      valueFrom:
                        secretKeyRef:
                          name: gate
                          key: token
                  resources:
                    requests: {cpu: 100m, memory: 64Mi}
                    limits:
                      cpu: 500m
                      memory: 256Mi
                  readinessProbe:
                    httpGet:
                      path: /ready
                      port: http
                    # Barriers are slow.
                    periodSeconds: 5
                  volumeMounts:
                    - name: config
                      mountPath: /etc/nginx/conf.d
                      readOnly: true
                - name: logs
                  image: busybox:1.37
                  securityContext:
                    capabilities:
                      drop:
                        - ALL
                    readOnlyRootFilesystem: true
              nodeSelector:
                kubernetes.io/os: linux
              tolerations:
                - key: edge
                  operator: Exists
                  effect: NoSchedule
              volumes:
                - name: config
                  configMap:
                    name: gate-config
                - name: scratch
                  emptyDir: {}
    workloadTweaks:
      - pools:
          - quay-east
        tweaks:
          replicas: 3
          containerImages:
            - name: web
              targetImage: nginx:1.27.4
          patches:
            - operation: add
              path: /metadata/labels/site
              value: east
  revisionHistoryLimit: 5
`;

const olderAppSet = `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  name: tide-store
spec:
  selector:
    matchLabels:
      app: tide-store
  workloadTemplate:
    statefulSetTemplate:
      metadata:
        labels:
          app: tide-store
      spec:
        selector:
          matchLabels:
            app: tide-store
        serviceName: tide-store
        template:
          metadata:
            labels:
              app: tide-store
          spec:
            affinity:
              podAntiAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                - podAffinityTerm:
                    topologyKey: kubernetes.io/hostname
                  weight: 10
            containers:
            - args: [
                "--retain", "7d",
                "--quiet"]
              image: redis:7.4
              livenessProbe:
                exec:
                  command:
                  - redis-cli
                  - ping
                timeoutSeconds: 2
              name: store
            terminationGracePeriodSeconds: 60
        volumeClaimTemplates:
        - metadata:
            name: data
          spec:
            accessModes:
            - ReadWriteOnce
            resources:
              requests:
                storage: 1Gi
  topology:
    pools:
    - name: quay-east
      nodeSelectorTerm:
        matchExpressions:
        - key: apps.openyurt.io/nodepool
          operator: In
          values:
          - quay-east
      replicas: 1
    - name: quay-west
      nodeSelectorTerm:
        matchExpressions:
        - key: apps.openyurt.io/nodepool
          operator: In
          values:
          - quay-west
      replicas: 2
`;

const wideStaticSet = `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtStaticSet
metadata:
    name: crane-agent
    namespace: kube-system
spec:
    staticPodManifest: crane-agent
    upgradeStrategy:
        type: AdvancedRollingUpdate
        maxUnavailable: 1
    template:
        metadata:
            labels:
                app: crane-agent
        spec:
            hostNetwork: true
            containers:
                -   name: agent
                    image: busybox:1.37
                    volumeMounts:
                        -   name: state
                            mountPath: /state
            volumes:
                -   name: state
                    hostPath:
                        path: /var/lib/crane
                        type: DirectoryOrCreate
`;

const list = `apiVersion: v1
kind: List
items:
  - apiVersion: apps.openyurt.io/v1beta2
    kind: NodePool
    metadata:
      name: quay-east
    spec:
      type: Edge
      labels:
        cargo: bulk
      taints:
        - key: edge
          effect: NoSchedule
  - apiVersion: raven.openyurt.io/v1beta1
    kind: Gateway
    metadata:
      name: gw-quay
    spec:
      proxyConfig:
        Replicas: 1
      tunnelConfig:
        Replicas: 1
      endpoints:
        - nodeName: quay-node-1
          type: tunnel
          underNAT: true
        - nodeName: quay-node-2
          type: proxy
          underNAT: true
`;

/** Correct manifests in the styles that people write. */
export const manifests = {
  appSet,
  olderAppSet,
  wideStaticSet,
  listWithCrlf: list.replaceAll('\n', '\r\n'),
};
