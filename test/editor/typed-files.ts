/** Files whose values begin like one of our suggestions, or are one. */
export const typedFiles = {
  'deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
        - name: web
          image: nginx
---
kind: Service
apiVersion: v1
`,
  'Chart.yaml': 'apiVersion: v2\nname: shop\n',
  'workflow.yaml': 'on: push\njobs:\n  check:\n    steps:\n      - uses: actions/checkout@v4\n',
  'new-site.yaml': `apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
spec:
  type: Edge
  hostNetwork: true
---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
spec:
  pools:
    - har
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          replicas: 1
    workloadTweaks:
      - tweaks:
          patches:
            - operation: add
              path: /spec/replicas
              value: 2
`,
};
