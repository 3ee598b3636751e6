apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shops
resources:
  - ../../base
  - pools.yaml
labels:
  - pairs:
      example.com/environment: staging
    includeSelectors: true
images:
  - name: registry.example.com/checkout
    newTag: 2.5.0-rc.1
configMapGenerator:
  - name: checkout-settings
    behavior: merge
    literals:
      - LOG_LEVEL=debug
