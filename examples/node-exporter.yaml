# Upgrades a static pod that already runs on the nodes, a fifth of them at a time.
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtStaticSet
metadata:
  name: node-exporter
  namespace: kube-system
spec:
  staticPodManifest: node-exporter
  upgradeStrategy:
    type: AdvancedRollingUpdate
    maxUnavailable: 20%
  template:
    metadata:
      labels:
        app: node-exporter
    spec:
      hostNetwork: true
      containers:
        - name: exporter
          image: prom/node-exporter:v1.8.2
          args:
            - --path.rootfs=/host
          volumeMounts:
            - name: host
              mountPath: /host
              readOnly: true
      volumes:
        - name: host
          hostPath:
            path: /
