apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shops
resources:
  - ../../base
  - pools.yaml
labels:
  - pairs:
      example.com/environment: production
    includeSelectors: true
patches:
  - path: memory.yaml
  - path: canary.yaml
    target:
      kind: YurtAppSet
      name: checkout
