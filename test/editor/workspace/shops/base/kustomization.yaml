resources:
  - till.yaml
