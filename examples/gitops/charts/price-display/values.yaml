image: registry.example.com/price-display
replicas: 1
# The labels of the NodePools to run in.
poolLabels:
  example.com/role: shop
resources:
  requests:
    cpu: 50m
    memory: 32Mi
  limits:
    memory: 64Mi
