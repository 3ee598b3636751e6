apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: site
spec:
  type: Egde
