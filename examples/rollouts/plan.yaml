# The times are short, so that you can watch it. A real plan soaks for minutes or hours.
apiVersion: rollouts.yurt-toolkit/v1alpha1
kind: RolloutPlan
metadata:
  name: stations
spec:
  stages:
    - name: canary
      pools: [porto]
      soak: 10s
    - name: north
      nodepoolSelector:
        matchLabels:
          example.com/region: north
      maxConcurrent: 1
    - name: rest
      approval: true
  deadline: 20s
