apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: till
spec:
  pools:
    - harbour
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          replicas: -2
