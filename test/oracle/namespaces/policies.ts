import type { Loose } from '../seeds.js';
import { resourcesOf } from './amounts.js';
import type { Dice } from './dice.js';
import { casesOf, container, object, type SceneMaker, setOf } from './scene.js';

const api = 'admissionregistration.k8s.io/v1';
const images = [
  'example.com/app:1.2.3',
  'example.com/app:1.2.3',
  'example.com/team/app:2',
  'example.com/app:latest',
  'example.com/app',
  'docker.io/library/nginx:1.27',
  `example.com/app@sha256:${'a'.repeat(64)}`,
];

/** Tests of a container `c`, as policies are commonly written. */
const ofContainer = (dice: Dice) => [
  `!c.image.endsWith(':latest')`,
  `c.image.contains(':') || c.image.contains('@')`,
  `c.image.startsWith('example.com/')`,
  `['example.com/team/', 'example.com/app'].exists(r, c.image.startsWith(r))`,
  `c.image.matches('^[a-z.]+/.+:[0-9]+(\\\\.[0-9]+)*$')`,
  `c.image.split('/')[0] in params.data.registries.split(',')`,
  `c.image.lowerAscii().indexOf('nginx') < 0`,
  `c.imagePullPolicy == 'IfNotPresent'`,
  `has(c.resources) && has(c.resources.limits) && '${dice.pick(['cpu', 'memory'])}' in c.resources.limits`,
  `c.?resources.?requests.?memory.hasValue()`,
  `quantity(c.?resources.?limits.?memory.orValue('0')).isLessThan(quantity('${dice.pick(['512Mi', '1Gi'])}'))`,
  `quantity(c.?resources.?requests.?cpu.orValue('0')).compareTo(quantity('500m')) <= 0`,
  `!has(c.ports) || c.ports.all(p, p.containerPort > 1024 && p.protocol == 'TCP')`,
  `!has(c.env) || !c.env.exists(e, e.name.upperAscii().contains('PASSWORD') && has(e.value))`,
  `c.?securityContext.?readOnlyRootFilesystem.orValue(${dice.chance(50)})`,
  `size(c.name) <= ${dice.pick([3, 8])}`,
];

/** `pod` is the expression for the pod or its template. */
const ofPod = (dice: Dice, pod: string) => [
  `'team' in ${pod}.metadata.labels`,
  `${pod}.metadata.labels[?'team'].orValue('none') != 'guests'`,
  `${pod}.metadata.labels.all(key, !key.startsWith('debug'))`,
  `size(${pod}.spec.containers) == 1`,
  `${pod}.spec.containers.filter(c, has(c.ports)).size() < 2`,
  `${pod}.spec.containers.exists_one(c, c.name == 'app')`,
  `${pod}.spec.containers.map(c, c.name).join('+') != 'app+proxy'`,
  `sets.contains(['app', 'proxy'], ${pod}.spec.containers.map(c, c.name))`,
  `!has(${pod}.spec.hostNetwork) || !${pod}.spec.hostNetwork`,
  `${pod}.spec.terminationGracePeriodSeconds <= ${dice.pick([10, 30, 60])}`,
  `${pod}.spec.dnsPolicy == 'ClusterFirst' && ${pod}.spec.restartPolicy == 'Always'`,
  `namespaceObject.metadata.labels.tier == '${dice.pick(['edge', 'edge', 'core'])}'`,
  `request.operation == 'CREATE' && request.namespace == object.metadata.namespace`,
  `oldObject == null`,
];

function template(dice: Dice): Loose {
  const made = (name: string) =>
    container(name, {
      image: dice.pick(images),
      resources: dice.maybe(80, resourcesOf(dice, 85)),
      ports: dice.maybe(40, [{ containerPort: dice.pick([80, 8080, 9090]) }]),
      env: dice.maybe(30, [{ name: dice.pick(['MODE', 'db_password']), value: 'x' }]),
      securityContext: dice.maybe(40, { readOnlyRootFilesystem: dice.chance(70) }),
    });
  return {
    metadata: {
      labels: {
        team: dice.maybe(80, dice.pick(['shops', 'shops', 'guests'])),
        debug: dice.maybe(20, 'on'),
      },
    },
    spec: {
      containers: ['app', ...(dice.chance(30) ? ['proxy'] : [])].map(made),
      initContainers: dice.maybe(20, [made('setup')]),
      hostNetwork: dice.maybe(25, dice.chance(70)),
      terminationGracePeriodSeconds: dice.maybe(40, dice.pick([5, 45, 120])),
    },
  };
}

function policySpec(dice: Dice): Loose {
  const isOfPods = dice.chance(50);
  const pod = isOfPods ? 'object' : 'object.spec.template';
  const all = `${pod}.spec.containers + ${pod}.spec.?initContainers.orValue([])`;
  const test = (): string => {
    if (!isOfPods && dice.chance(15)) return `object.spec.replicas <= int(params.data.replicas)`;
    if (dice.chance(35)) return dice.pick(ofPod(dice, pod));
    const list = dice.pick([`${pod}.spec.containers`, 'variables.containers']);
    return `${list}.${dice.pick(['all', 'all', 'exists'])}(c, ${dice.pick(ofContainer(dice))})`;
  };
  const expression = () =>
    dice.pick([
      test(),
      test(),
      test(),
      `(${test()}) || (${test()})`,
      `(${test()}) ? (${test()}) : true`,
    ]);
  const resources = isOfPods
    ? ['pods']
    : dice.pick([['deployments', 'statefulsets'], ['deployments']]);
  const rule = {
    apiGroups: [isOfPods ? '' : 'apps'],
    apiVersions: [dice.pick(['v1', '*'])],
    operations: dice.pick([['CREATE', 'UPDATE'], ['CREATE'], ['*']]),
    resources,
  };
  const condition = { name: 'applies', expression: dice.pick(ofPod(dice, pod)) };
  const messageExpression = `'Refused in ' + object.metadata.namespace`;
  return {
    failurePolicy: dice.maybe(30, dice.pick(['Fail', 'Ignore'])),
    paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
    matchConstraints: { resourceRules: [rule] },
    matchConditions: dice.maybe(15, [condition]),
    variables: [{ name: 'containers', expression: all }],
    validations: dice.several(2, 4, () => ({
      expression: expression(),
      messageExpression: dice.maybe(20, messageExpression),
    })),
  };
}

export const policies: SceneMaker = (dice, id) => {
  const spec = policySpec(dice);
  const hasParameters = JSON.stringify(spec).includes('params.');
  const own = dice.chance(50) ? { 'kubernetes.io/metadata.name': id } : { scene: id };
  const tier = { key: 'tier', operator: dice.pick(['In', 'In', 'In', 'NotIn']), values: ['edge'] };
  const binding = {
    policyName: id,
    validationActions: dice.pick([
      ['Deny'],
      ['Deny'],
      ['Deny'],
      ['Deny', 'Audit'],
      ['Deny'],
      ['Warn'],
      ['Audit'],
    ]),
    paramRef: hasParameters ? { name: 'rules', parameterNotFoundAction: 'Deny' } : undefined,
    matchResources: {
      namespaceSelector: { matchLabels: own, matchExpressions: dice.maybe(20, [tier]) },
      objectSelector: dice.maybe(10, {
        matchExpressions: [{ key: 'debug', operator: 'DoesNotExist' }],
      }),
    },
  };
  const data = { registries: dice.pick(['example.com', 'example.com,docker.io']), replicas: '2' };
  const set = () =>
    setOf(dice, {
      template: () => template(dice),
      replicas: () => dice.between(1, 3),
      claims: dice.maybe(25, []),
    });
  return {
    labels: { scene: id, tier: 'edge' },
    objects: [
      object('v1', 'ConfigMap', 'rules', { data }),
      object(api, 'ValidatingAdmissionPolicy', id, {
        spec: { ...spec, paramKind: hasParameters ? spec.paramKind : undefined },
      }),
      object(api, 'ValidatingAdmissionPolicyBinding', id, { spec: binding }),
    ],
    fromCluster: false,
    cases: casesOf(set),
  };
};
