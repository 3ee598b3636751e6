apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - checkout.yaml
  - service.yaml
# Teaches kustomize about the template inside a YurtAppSet, here and in every overlay.
components:
  - ../components/openyurt
configMapGenerator:
  - name: checkout-settings
    literals:
      - CURRENCY=EUR
      - LOG_LEVEL=info
