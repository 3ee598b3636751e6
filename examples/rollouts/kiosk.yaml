# A ticket kiosk in every station. A change of its pods follows the plan.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: kiosk
  annotations:
    yurt-toolkit/rollout-plan: stations
spec:
  nodepoolSelector:
    matchLabels:
      example.com/site: station
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector:
            matchLabels:
              app: kiosk
          template:
            metadata:
              labels:
                app: kiosk
            spec:
              containers:
                - name: kiosk
                  image: registry.example.com/kiosk:1.0
