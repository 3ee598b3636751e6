apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shops
  namespace: flux-system
spec:
  interval: 10m
  sourceRef:
    kind: GitRepository
    name: flux-system
  path: ./overlays/production
  prune: true
  postBuild:
    substitute:
      HEAD_OFFICE: https://production.example.com
