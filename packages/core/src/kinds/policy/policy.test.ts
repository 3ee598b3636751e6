import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { check, problems } from '../../testing/index.js';

const set = `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: web, namespace: shop}
spec:
  pools: [east, west]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              hostNetwork: false
              containers:
                - name: web
                  image: registry.example.com/web:1.0
                  resources: {limits: {cpu: 0.5, memory: 1Gi}}
                - name: log
                  image: registry.example.com/log:1.0
                  resources: {limits: {cpu: 1, memory: 64Mi}}
`;
const onPods = {
  apiGroups: [''],
  apiVersions: ['v1'],
  operations: ['CREATE'],
  resources: ['pods'],
};
const onAll = { apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*'] };
const unevaluated = '8 warning policy-not-evaluated';

function documents(...objects: object[]): string {
  return objects.map((object) => `---\n${JSON.stringify(object)}\n`).join('');
}

function policy(expression: string, spec: object = {}, binding: object = {}): string {
  const common = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: 'p' } };
  return documents(
    {
      ...common,
      kind: 'ValidatingAdmissionPolicy',
      spec: {
        matchConstraints: { resourceRules: [onPods] },
        validations: [{ expression }],
        ...spec,
      },
    },
    {
      ...common,
      kind: 'ValidatingAdmissionPolicyBinding',
      spec: { policyName: 'p', validationActions: ['Deny'], ...binding },
    },
  );
}

const severities = (yaml: string) => check(yaml).map(({ severity, rule }) => `${severity} ${rule}`);

describe('an expression', () => {
  it.each([
    '!has(object.spec.hostNetwork) && object.spec.dnsPolicy == "ClusterFirst"',
    'object.spec.containers[0].resources.requests.cpu == "500m"',
    'object.spec.serviceAccountName == "default" && object.spec.volumes.all(v, has(v.projected))',
    'object.metadata.namespace == request.namespace && namespaceObject.metadata.name == "shop"',
    'oldObject == null && params == null && request.operation == "CREATE"',
    'object.spec.?securityContext.?runAsUser.orValue(7) == 7',
    'object.?spec.containers[0].name == optional.of("web") && !has(object.?a.b)',
    'object.metadata.labels[?"app"].orValue(object.absent) == "web" && "a.?b[?" != ""',
    'object.?a.or(object.?kind).optMap(k, k.lowerAscii()).value() == "pod"',
    'quantity(object.spec.containers[0].resources.limits.memory).isGreaterThan(quantity("1G"))',
    'quantity("1Ki").add(1).asInteger() == 1025 && quantity("1") == quantity("1000m")',
    '"ABC".matches("(?i)^[[:alpha:]]+$") && "a12b3".findAll("[0-9]+") == ["12", "3"]',
    '[1, 2, 3].isSorted() && [1, 2].sum() == 3 && [2, 1].min() == 1 && ["a"].indexOf("a") == 0',
    'sets.contains([1, 2], [2]) && !sets.intersects([1], [2])',
    'object.spec.containers.exists(i, c, i == 1 && c.name == "log") && {"a": 1}.all(k, v, v == 1)',
    '"%s-%d".format(["a", 1]) == "a-1"',
    'request.userInfo.username == "a" || true',
  ])('holds, and its opposite does not: %s', (expression) => {
    expect(problems(set + policy(expression))).toEqual([]);
    expect(severities(set + policy(`!(${expression})`))).toContain('error policy-violation');
  });

  const manyLoops = `${'[1,2,3,4,5,6,7,8,9,10].all(x, '.repeat(12)}true${')'.repeat(12)}`;
  it.each([
    'request.userInfo.username == "a"',
    'object.absent || authorizer.path("/").check("get").allowed()',
    'isURL(object.metadata.name)',
    'namespaceObject.metadata.labels.tier == "a"',
    'object.spec.containers.all(',
    '"text"',
    manyLoops,
  ])('is a warning if it cannot be evaluated, whatever the failurePolicy: %s', (expression) => {
    expect(problems(set + policy(expression, { failurePolicy: 'Ignore' }))).toEqual([unevaluated]);
  });

  it('that fails on the server too follows the failurePolicy', () => {
    const expression = 'object.spec.containers.all(c, c.securityContext.runAsNonRoot)';
    expect(problems(set + policy(expression))).toEqual([
      '16 error policy-violation',
      '19 error policy-violation',
    ]);
    expect(problems(set + policy(expression, { failurePolicy: 'Ignore' }))).toEqual([]);
  });
});

describe('a violation', () => {
  it('is shown at the container that causes it, though the expression reads them all', () => {
    const variables = [{ name: 'images', expression: 'object.spec.containers.map(c, c.image)' }];
    const expression = 'variables.images.filter(i, i.contains("web")).size() == 0';
    expect(problems(set + policy(expression, { variables }))).toEqual([
      '17 error policy-violation',
    ]);
  });

  it('is shown at the tweak that causes it, with its pool', () => {
    const tweak = `    workloadTweaks:
      - {pools: [west], tweaks: {replicas: 9}}\n`;
    const validations = [
      {
        expression: 'object.spec.replicas < 5',
        messageExpression: '"Has " + string(object.spec.replicas)',
      },
    ];
    const resourceRules = [{ ...onAll, resources: ['deployments'] }];
    const found = check(
      set + tweak + policy('', { validations, matchConstraints: { resourceRules } }),
    );
    expect(found).toMatchObject([
      {
        line: 23,
        message: 'In pool "west": The policy "p" refuses the Deployment: Has 9.',
        related: [{ line: 25 }],
      },
    ]);
  });

  it('is one finding for a workload and its pod, also in what the controller adds', () => {
    const spec = { matchConstraints: { resourceRules: [onAll] } };
    const yaml = set + policy('object.metadata.name == "a"', spec);
    expect(check(yaml).filter(({ message }) => message.includes('the Deployment'))).toHaveLength(1);
    expect(problems(set + policy('false', spec, { validationActions: ['Warn'] }))).toContain(
      '8 warning policy-violation',
    );
  });
});

describe('a policy applies', () => {
  const namespace = documents({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'shop', labels: { tier: 'edge' } },
  });
  const refused = ['error policy-violation'];
  const tier = (value: string) => ({ namespaceSelector: { matchLabels: { tier: value } } });

  it.each([
    [{ objectSelector: { matchLabels: { app: 'web' } } }, namespace, refused],
    [{ objectSelector: { matchLabels: { app: 'db' } } }, namespace, []],
    [{ excludeResourceRules: [onPods] }, '', []],
    [{ resourceRules: [{ ...onPods, operations: ['DELETE'] }] }, '', []],
    [tier('edge'), namespace, refused],
    [tier('cloud'), namespace, []],
    [tier('edge'), '', ['warning policy-not-evaluated']],
  ])('by its binding: %j', (matchResources, others, expected) => {
    expect(severities(set + policy('false', {}, { matchResources }) + others)).toEqual(expected);
  });

  it('by its matchConditions', () => {
    const under = (...expressions: string[]) => {
      const matchConditions = expressions.map((expression) => ({ name: 'a', expression }));
      return severities(set + policy('false', { matchConditions }));
    };
    expect(under('true')).toEqual(refused);
    expect(under('object.absent', 'false')).toEqual([]);
    expect(under('object.absent', 'request.userInfo.groups == []')).toEqual([
      'warning policy-not-evaluated',
    ]);
  });

  it('only with its parameters, and never with those of a Secret', () => {
    const withParams = (kind: string, others: string) =>
      set +
      policy(
        'params.data.on == "no"',
        { paramKind: { apiVersion: 'v1', kind } },
        { paramRef: { name: 'a', parameterNotFoundAction: 'Allow' } },
      ) +
      others;
    const params = (kind: string) =>
      documents({
        apiVersion: 'v1',
        kind,
        metadata: { name: 'a', namespace: 'shop' },
        data: { on: 'eWVz' },
      });
    expect(severities(withParams('ConfigMap', params('ConfigMap')))).toEqual(refused);
    expect(problems(withParams('ConfigMap', ''))).toEqual([unevaluated]);
    expect(problems(withParams('Secret', params('Secret')))).toEqual([unevaluated]);
  });

  it("to the pod with its LimitRange's defaults", () => {
    const limits = [{ type: 'Container', default: { 'ephemeral-storage': '1Gi' } }];
    const metadata = { name: 'a', namespace: 'shop' };
    const range = documents({ apiVersion: 'v1', kind: 'LimitRange', metadata, spec: { limits } });
    const yaml =
      set + policy('object.spec.containers.all(c, "ephemeral-storage" in c.resources.limits)');
    expect(problems(yaml)).toHaveLength(2);
    expect(problems(yaml + range)).toEqual([]);
  });
});

it.each([
  ['no-latest', 'log:1.0', 'log:latest', 20],
  ['required-limits', ', memory: 1Gi', '', 18],
  ['allowed-registries', 'registry.example.com/web', 'nginx', 17],
])('the example %s refuses only what it should', (name, from, to, line) => {
  const example = `---\n${readFileSync(`examples/policies/${name}.yaml`, 'utf8')}`;
  expect(problems(set + example)).toEqual([]);
  expect(problems(set.replace(from, to) + example)).toEqual([`${line} error policy-violation`]);
});
