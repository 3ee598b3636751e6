# Six railway stations.
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: porto
  labels:
    example.com/site: station
    example.com/region: south
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: oslo
  labels:
    example.com/site: station
    example.com/region: north
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: bergen
  labels:
    example.com/site: station
    example.com/region: north
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: tromso
  labels:
    example.com/site: station
    example.com/region: north
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: madrid
  labels:
    example.com/site: station
    example.com/region: south
spec:
  type: Edge
---
apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata:
  name: milan
  labels:
    example.com/site: station
    example.com/region: south
spec:
  type: Edge
