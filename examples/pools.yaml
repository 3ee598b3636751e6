# Two shops and the data centre that they report to.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: hamburg
  labels:
    example.com/site: shop
    example.com/size: large
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: lyon
  labels:
    example.com/site: shop
    example.com/size: small
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: central
  labels:
    example.com/site: data-centre
spec:
  type: Cloud
