import { apps, sites } from './inputs.js';

const notes = [
  '每个门店一份',
  'Gérée par l’équipe magasin',
  'Owned by the store team',
  '店舗ごとに実行',
  'Don’t edit by hand — see the runbook',
];

/** Valid, with comments in several scripts, block scalars, anchors, and tweaks that patch the pod. */
export function livedInSet(n: number): string {
  const app = apps[n % apps.length];
  const name = `${app}-${n}`;
  const pools = [0, 1, 2].map((k) => `${sites[(n + k) % 5]}-${n % (89 + k)}`);
  const port = 1024 + ((n * 37) % 9000);
  const anchored = n % 4 === 0;
  const labels = anchored ? '*labels' : `{app: ${name}}`;
  return `# ${notes[n % notes.length]}
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: ${name}
  namespace: team-${n % 41}
  annotations:
    example.com/purpose: >-
      Runs ${app} in each shop, and keeps working
      while the uplink is down.
spec:
  pools: [${pools.join(', ')}]
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels: ${anchored ? '&labels ' : ''}{app: ${name}}
        spec:
          replicas: ${3 + (n % 4)}
          selector:
            matchLabels: ${labels}
          template:
            metadata:
              labels: ${labels}
            spec:
              securityContext: {runAsNonRoot: true, runAsUser: ${1000 + (n % 50)}}
              initContainers:
              - name: prepare
                image: busybox:1.36
                command:
                - sh
                - -c
                - |
                  set -eu
                  mkdir -p /data/${app}
                  echo "ready ${n}" > /data/${app}/state
                volumeMounts:
                - {name: data, mountPath: /data}
              containers:
              - name: ${app}
                image: registry.example.com/edge/${app}:${n % 7}.${n % 13}.${n % 5}
                ports:
                - containerPort: ${port}
                  name: http
                env:
                - name: NODE
                  valueFrom:
                    fieldRef:
                      fieldPath: spec.nodeName
                readinessProbe:
                  httpGet: {path: /healthz, port: http}
                  periodSeconds: ${5 + (n % 10)}
                resources:
                  requests: {cpu: 50m, memory: 64Mi}
                  limits:
                    memory: ${128 * (1 + (n % 4))}Mi
                volumeMounts:
                - name: data
                  mountPath: /var/lib/${app}
              volumes:
              - name: data
                emptyDir: {}
    workloadTweaks:
    - pools: [${pools.join(', ')}]
      tweaks:
        patches:
        - operation: add
          path: /spec/template/spec/containers/0/env/-
          value: {name: SITE, value: "{{nodepool-name}}"}
    - pools: [${pools[0]}]
      tweaks:
        replicas: 2
        patches:
        - operation: replace
          path: /spec/template/spec/containers/0/resources/limits/memory
          value: 1Gi
`;
}
