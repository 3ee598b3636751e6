apiVersion: apps.openyurt.io/v1beta1
kind: NodePool
metadata:
  name: depot
spec:
  type: Edge
