apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: till
  annotations:
    yurt-toolkit/rollout-plan: shops
spec:
  nodepoolSelector:
    matchLabels: { site: shop }
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          replicas: 1
          selector:
            matchLabels: { app: till }
          template:
            metadata:
              labels: { app: till }
            spec:
              containers:
                - name: till
                  image: till:4.1
                  env:
                    - name: CURRENCY
                      value: EUR
    workloadTweaks:
      - nodepoolSelector:
          matchLabels: { size: large }
        tweaks:
          replicas: 3
      - nodepoolSelector:
          matchLabels: { region: north }
        tweaks:
          patches:
            - operation: replace
              path: /spec/template/spec/containers/0/env/0/value
              value: NOK
