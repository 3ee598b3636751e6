apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: till
spec:
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels:
            app: till
        spec:
          selector:
            matchLabels:
              app: till
          template:
            metadata:
              labels:
                app: till
            spec:
              containers:
                - name: till
                  image: till:1.0
