apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: flagship
  labels:
    example.com/role: shop
    example.com/size: large
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: lab
  labels:
    example.com/role: shop
    example.com/size: small
spec:
  type: Edge
