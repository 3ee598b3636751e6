# Generated from yurt-toolkit's schemas. Copy the folder again after an upgrade.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations:
  - configuration.yaml
openapi:
  path: openapi.json
