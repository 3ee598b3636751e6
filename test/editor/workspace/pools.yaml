apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: harbour
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: quarry
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: orchard
spec:
  type: Edge
