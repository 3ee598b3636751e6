apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: ledger
spec:
  pools: [harbour, orchard, quarry]
  workload:
    workloadTemplate:
      statefulSetTemplate:
        spec:
          serviceName: ledger
          replicas: 1
          selector:
          matchLabels:
            app: ledger
          template:
            metadata:
              labels:
                app: ledger
            spec:
              containers:
                - name: ledger
                  image: ledger:2.4
    workloadTweaks:
      - pools: [quarry]
        tweaks:
          replicas: 3
