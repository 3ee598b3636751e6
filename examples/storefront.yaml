# A web front end in every shop. A new shop gets it as soon as its NodePool has the label.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: storefront
spec:
  nodepoolSelector:
    matchLabels:
      example.com/site: shop
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels:
            app: storefront
        spec:
          replicas: 1
          selector:
            matchLabels:
              app: storefront
          template:
            metadata:
              labels:
                app: storefront
            spec:
              containers:
                - name: web
                  image: nginx:1.27
                  ports:
                    - name: http
                      containerPort: 80
                  env:
                    - name: CURRENCY
                      value: EUR
                  readinessProbe:
                    httpGet:
                      path: /
                      port: http
                  resources:
                    requests:
                      cpu: 100m
                      memory: 64Mi
                    limits:
                      memory: 128Mi
    workloadTweaks:
      # Every shop learns its own name.
      - nodepoolSelector:
          matchLabels:
            example.com/site: shop
        tweaks:
          patches:
            - operation: add
              path: /spec/template/spec/containers/0/env/-
              value:
                name: SHOP
                value: "{{nodepool-name}}"
      # Large shops run more pods.
      - nodepoolSelector:
          matchLabels:
            example.com/size: large
        tweaks:
          replicas: 3
      # One shop tries the next version first.
      - pools:
          - lyon
        tweaks:
          containerImages:
            - name: web
              targetImage: nginx:1.28
---
# Traffic stays in the pool where it starts, so a shop keeps selling when its uplink is down.
apiVersion: v1
kind: Service
metadata:
  name: storefront
  annotations:
    openyurt.io/topologyKeys: openyurt.io/nodepool
spec:
  selector:
    app: storefront
  ports:
    - name: http
      port: 80
      targetPort: http
