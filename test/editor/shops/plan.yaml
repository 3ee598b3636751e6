apiVersion: rollouts.yurt-toolkit/v1alpha1
kind: RolloutPlan
metadata:
  name: shops
spec:
  stages:
    - name: canary
      pools: [porto]
    - name: north
      nodepoolSelector:
        matchLabels: { region: north }
      approval: true
    - name: rest
      approval: true
