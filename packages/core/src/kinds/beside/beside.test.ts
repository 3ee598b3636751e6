import { describe, expect, it } from 'vitest';
import { check, fixed, problems, reportOn } from '../../testing/index.js';

function set(tweaks = '', name = 'web'): string {
  return `---
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: ${name}}
spec:
  pools: [east, west]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: ${name}}}
          template:
            metadata: {labels: {app: ${name}}}
            spec:
              containers: [{name: web, image: nginx}]
    ${tweaks && `workloadTweaks: [${tweaks}]`}
`;
}

const configMap = `apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
data:
  STORE_ID: 04008
`;
const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
        - name: db
          image: postgres
          ports:
            - containerPort: 5432
`;

describe("Kubernetes' own kinds", () => {
  it('are checked only beside a resource of OpenYurt, or for a cluster', () => {
    expect(reportOn(configMap)).toMatchObject({ diagnostics: [], resources: 0, skipped: 1 });
    expect(problems(configMap, { complete: true })).toEqual(['5 error unquoted-string']);
    const other = '---\n{apiVersion: example.com/v1, kind: Service, spec: 1}\n';
    expect(reportOn(configMap + other + set())).toMatchObject({ resources: 2, skipped: 1 });
  });

  it.each([
    [configMap.replace('04008', '"04008"'), '"04008"', '04008'],
    [configMap.replace('04008', 'a'), 'ConfigMap', 'Configmap'],
    [deployment, 'image:', 'imag:'],
    [deployment, '          ports:', '        ports:'],
    [deployment, '- containerPort', 'containerPort'],
  ])('get the usual repairs (%#)', (right, from, to) => {
    expect(problems(right + set())).toEqual([]);
    expect(problems(right.replace(from, to) + set())).toHaveLength(1);
    expect(fixed(right.replace(from, to) + set())).toBe(right + set());
  });

  it.each([
    ['5432', '70000', '13 error out-of-range'],
    ['labels: {app: db}}\n    spec', 'labels: {app: web}}\n    spec', '7 error selector-mismatch'],
    ['apps/v1', 'extensions/v1beta1', '1 error unknown-api-version'],
    ['{name: db}', '{name: db, name: db2}', '3 warning duplicate-key'],
  ])('get the rules of templates: %s as %s', (from, to, expected) => {
    expect(problems(deployment.replace(from, to) + set())).toEqual([expected]);
  });

  it.each([
    [
      "Flux's variable",
      deployment.replace('5432', '${PORT}').replace('- name: db', '- name: ${NAME}'),
    ],
    ["Ansible's expression", deployment.replace('5432', '"{{ port }}"')],
    ["ytt's template", `#@ load("@ytt:data", "data")\n${configMap}`],
    ["kustomize's patch", `{apiVersion: apps/v1, kind: Deployment, $patch: delete}\n`],
    [
      'what SOPS has encrypted',
      'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata:\n  a: ENC[AES256_GCM,data:a]\nsops: {mac: a}\n',
    ],
    ['a kubeconfig', 'apiVersion: v1\nkind: Config\nclusters: []\n'],
  ])('leave alone %s', (_, yaml) => {
    expect(problems(yaml + set())).toEqual([]);
  });
});

it.each([
  'stringData: {pin: 73519}',
  'stringData: 73519',
  'stringData: ["73519"]',
  'stringData: {pin: [73519]}',
  'data: {pin: "73519"}',
  'data: {pin: "73519${A}"}',
  'stringDate: {pin: 73519}',
  'immutable: "73519"',
  'stringData:\npin: a73519',
])("reports a Secret's %j without its value", (body) => {
  const yaml = `apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n${body}\n${set()}`;
  const found = check(yaml, { literal: true }).filter(({ severity }) => severity === 'error');
  expect(found).not.toEqual([]);
  expect(JSON.stringify(found)).not.toContain('73519');
});

it("quotes a Secret's value all the same", () => {
  const secret = (pin: string) =>
    `apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  pin: ${pin}\n${set()}`;
  expect(fixed(secret('0735'))).toBe(secret('"0735"'));
});

describe('a Service', () => {
  const service = (name: string, selector: string) =>
    `{apiVersion: v1, kind: Service, metadata: {name: ${name}}, spec: {ports: [{port: 80}], selector: {${selector}}}}\n`;
  const labelled = `{pools: [east], tweaks: {patches: [{operation: add, path: /spec/template/metadata/labels/site, value: "{{nodepool-name}}"}]}}`;

  it.each([
    service('web', 'app: web, tier: front') + set(),
    service('web-svc', 'app: shop') + set(),
    service('front', 'app: storefornt') + set('', 'storefront'),
    service('web', 'app: web, site: west') + set(labelled),
  ])('that is meant for a set must select its pods (%#)', (yaml) => {
    expect(problems(yaml)).toEqual(['1 warning service-selects-no-pod']);
  });

  it.each([
    service('web', 'app: web, apps.openyurt.io/pool-name: west') + set(),
    service('web', 'app: web, site: east') + set(labelled),
    service('cache', 'app: redis') + set(),
    `${service('web', 'app: db')}---\n${deployment}${set()}`,
    service('web', 'app: shop') + set() + set('', 'shop'),
  ])('may select other pods, or some of them (%#)', (yaml) => {
    expect(problems(yaml)).toEqual([]);
  });
});

it.each([
  ['apps.openyurt.io/v1beta1', 'YurtAppSet', 'web', 'autoscaler-without-target'],
  ['apps/v1', 'Deployment', 'web', 'autoscaler-without-target'],
  ['apps/v1', 'Deployment', 'web-east', 'autoscaler-without-target'],
  ['apps/v1', 'StatefulSet', 'web-east-xxp8b', 'autoscaler-without-target'],
  ['apps/v1', 'Deployment', 'web-west-xxp8b', 'autoscaler-against-set'],
  ['apps/v1', 'Deployment', 'web-east-xxp8b', undefined],
  ['apps/v1', 'Deployment', 'web-cache', undefined],
])('an autoscaler for %s %s %s gives %s', (apiVersion, kind, name, rule) => {
  const target = JSON.stringify({ apiVersion, kind, name });
  const autoscaler = `{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {maxReplicas: 2, scaleTargetRef: ${target}}}\n`;
  const found = problems(autoscaler + set('{pools: [west], tweaks: {replicas: 2}}'));
  expect(found).toEqual(rule ? [`1 warning ${rule}`] : []);
});
