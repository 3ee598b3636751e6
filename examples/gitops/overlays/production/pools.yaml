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
  name: ghent
  labels:
    example.com/role: shop
    example.com/size: small
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: turin
  labels:
    example.com/role: shop
    example.com/size: small
spec:
  type: Edge
