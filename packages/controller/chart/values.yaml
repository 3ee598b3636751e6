image:
  # Required. No image is published: build the project's Dockerfile, and push it.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  # Such as [{name: my-registry}].
  pullSecrets: []

# As in OpenYurt's chart: "name" runs one, "-name" leaves it out, and "*" runs the rest.
# The ServiceAccount gets only the RBAC permissions that these controllers need.
controllers: "*"

# One replica reconciles and the others stand by. All of them answer webhooks.
replicaCount: 1

# debug, info, warn or error.
logLevel: info

webhooks:
  enabled: false
  # Ignore admits an object unchecked while no replica answers. Fail refuses it.
  failurePolicy: Ignore

edgexCatalogue:
  # For PlatformAdmins other than plain napa: a volume with OpenYurt's manifest.yaml,
  # config-nosecty.json and config.json, such as {configMap: {name: edgex-catalogue}}.
  volume: {}

ports:
  metrics: 10271
  healthProbe: 10272
  webhook: 10273

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi

# More flags of "kubectl yurt run-controller".
extraArgs: []
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []

# An edge node may lose its link to the API server at any time.
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        preference:
          matchExpressions:
            - key: openyurt.io/is-edge-worker
              operator: NotIn
              values: ["true"]
