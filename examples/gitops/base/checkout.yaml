# The tills of every shop. Each overlay brings the shops' NodePools.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: checkout
spec:
  nodepoolSelector:
    matchLabels:
      example.com/role: shop
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels:
            app: checkout
        spec:
          replicas: 1
          selector:
            matchLabels:
              app: checkout
          template:
            metadata:
              labels:
                app: checkout
            spec:
              containers:
                - name: web
                  image: registry.example.com/checkout:2.4.0
                  ports:
                    - name: http
                      containerPort: 8080
                  env:
                    # Flux fills this in: see clusters/.
                    - name: HEAD_OFFICE
                      value: ${HEAD_OFFICE}
                  envFrom:
                    - configMapRef:
                        name: checkout-settings
                  readinessProbe:
                    httpGet:
                      path: /ready
                      port: http
                  resources:
                    requests:
                      cpu: 100m
                      memory: 64Mi
                    limits:
                      memory: 128Mi
    workloadTweaks:
      # Large shops have more tills.
      - nodepoolSelector:
          matchLabels:
            example.com/size: large
        tweaks:
          replicas: 3
