# The container keeps its other fields, because components/openyurt has it merged by name.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: checkout
spec:
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          template:
            spec:
              containers:
                - name: web
                  resources:
                    limits:
                      memory: 256Mi
