# Tweaks have no key to merge by, so a JSON patch appends this one to those of the base.
- op: add
  path: /spec/workload/workloadTweaks/-
  value:
    pools:
      - turin
    tweaks:
      containerImages:
        - name: web
          targetImage: registry.example.com/checkout:2.4.1
