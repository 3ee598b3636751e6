import fc from 'fast-check';
import { expect, it } from 'vitest';
import { check, fixed } from '../../testing/index.js';
import { createScope } from '../shared/create-scope.js';
import { keyPlaces } from './places.js';
import { checkWellKnownKeys } from './rules.js';

const object = (apiVersion, kind, section, entries, spec) =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: n1, ${section}: {${entries}}}\nspec: {${spec}}\n`;
const service = (entries, spec = '') => object('v1', 'Service', 'annotations', entries, spec);
const daemonSet = (entries) =>
  object('apps/v1', 'DaemonSet', 'annotations', entries, 'updateStrategy: {type: OnDelete}');
const node = (section, entries) => object('v1', 'Node', section, entries, '');
const pool = (name, status = '') =>
  `---\napiVersion: apps.openyurt.io/v1beta1\nkind: NodePool\nmetadata: {name: ${name}}\nstatus: {${status}}\n`;
const balancer = 'type: LoadBalancer, loadBalancerClass: edge, ports: [{port: 80}]';
const strategy = 'apps.openyurt.io/update-strategy';
const poolSelector = 'service.openyurt.io/nodepool-labelselector';
const avoidsHostNetwork = 'apps.openyurt.io/exclude-host-network-pool';
const appSet = (annotations) => `
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: a}
spec:
  pools: [porto]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: a}}
          template:
            metadata: {labels: {app: a}, annotations: {${annotations}}}
            spec: {containers: [{name: a, image: "a:1"}]}
`;

function verdict(yaml, options) {
  return check(yaml, options)
    .filter(({ severity }) => severity !== 'info')
    .map(({ severity, rule }) => `${severity} ${rule}`)
    .join('; ');
}

// prettier-ignore
it.each([
  ['1.7', service('openyurt.io/topologyKeys: kubernetes.io/zone'), ''],
  ['1.7', service('openyurt.io/topologyKeys: "openyurt.io/nodepool,*"'), 'warning invalid-key-value'],
  ['1.7', service('openyurt.io/topologyKeys: [openyurt.io/nodepool]'), 'error wrong-type'],
  ['1.7', service('apps.openyurt.io/topologyKeys: openyurt.io/nodepool'), 'warning misspelt-key'],
  ['1.7', service('nodeport.openyurt.io/listen: "-a, *"', 'type: NodePort'), ''],
  ['1.7', service('nodeport.openyurt.io/listen: "-a"', 'type: NodePort'), 'warning invalid-key-value'],
  ['1.7', service('nodeport.openyurt.io/listen: a'), 'warning key-without-effect'],
  ['1.7', pool('a') + service('nodeport.openyurt.io/listen: "a,b"', balancer), 'warning missing-nodepool'],
  ['1.4', service('openyurt.io/skip-discard: "true"', balancer), ''],
  ['1.5', service('openyurt.io/skip-discard: "true"', balancer), 'warning key-of-other-release'],
  ['1.5', service('svc.openyurt.io/discard: "True"', balancer), 'warning invalid-key-value'],
  ['1.7', service(`${poolSelector}: "a=b"`, 'type: LoadBalancer'), 'warning key-without-effect'],
  ['1.7', service(`${poolSelector}: "a: b"`, balancer), 'warning invalid-key-value'],
  ['1.7', pool('a') + service(`${poolSelector}: nodepool.openyurt.io/type=edge`, balancer), ''],
  ['1.7', pool('a') + service(`${poolSelector}: a=b`, balancer), 'warning key-without-effect'],
  ['1.4', daemonSet(`${strategy}: ota`), 'warning invalid-key-value'],
  ['1.5', daemonSet(`${strategy}: ota`), ''],
  ['1.6', daemonSet(`${strategy}: Auto, apps.openyurt.io/max-unavailable: 30%`), ''],
  ['1.7', daemonSet(`${strategy}: Auto`), 'warning invalid-key-value'],
  ['1.7', daemonSet(`${strategy}: AdvancedRollingUpdate, apps.openyurt.io/max-unavailable: 2`), 'error unquoted-string'],
  ['1.7', daemonSet(`${strategy}: OTA, apps.openyurt.io/max-unavailable: "2"`), 'warning key-without-effect'],
  ['1.7', node('annotations', 'node.openyurt.io/autonomy-duration: 1h30m'), ''],
  ['1.7', node('annotations', 'node.openyurt.io/autonomy: "true"'), 'warning misspelt-key'],
  ['1.7', node('labels', 'openyurt.io/is-edge-worker: true'), 'error unquoted-string'],
  ['1.3', node('labels', 'apps.openyurt.io/nodepool: a'), 'warning key-of-other-release'],
  ['1.4', node('labels', 'apps.openyurt.io/nodepool: a, nodepool.openyurt.io/type: edge'), ''],
  ['1.4', node('labels', 'apps.openyurt.io/nodepool: a, apps.openyurt.io/desired-nodepool: b'), 'warning key-without-effect'],
  ['1.7', object('v1', 'Pod', 'annotations', 'apps.openyurt.io/binding: "true"', ''), 'warning misplaced-key'],
  ['1.7', object('v1', 'Service', 'labels', 'apps.openyurt.io/nodepool: a', ''), ''],
  ['1.7', object('example.com/v1', 'Service', 'annotations', 'openyurt.io/topologyKeys: 1', ''), ''],
  ['1.7', `${pool('a')}spec: {annotations: {node.openyurt.io/autonomy-duration: 1d}}`, 'warning invalid-key-value'],
  ['1.7', appSet(`${avoidsHostNetwork}: "true"`), ''],
  ['1.7', appSet(`${avoidsHostNetwork}: "yes"`), 'warning invalid-key-value'],
])('judges for %s: %s', (openyurt, yaml, expected) => {
  expect(verdict(yaml, { openyurt })).toBe(expected);
});

it("refuses to move a node out of the cluster's pool", () => {
  const pools = pool('a', 'nodes: [n1]') + pool('b');
  const inPool = (name) => pools + node('labels', `apps.openyurt.io/nodepool: ${name}`);
  expect(verdict(inPool('a'), { openyurt: '1.6', complete: true })).toBe('');
  expect(verdict(inPool('b'), { openyurt: '1.6', complete: true })).toBe('error immutable-field');
});

it.each([
  [node('annotations', 'node.openyurt.io/autonomy-duration: 2d'), ': 48h'],
  [node('annotations', 'node.beta.openyurt.io/autonomy: yes'), ': "true"'],
  [daemonSet(`${strategy}: Auto`), ': AdvancedRollingUpdate'],
])('repairs %s', (yaml, repaired) => {
  expect(fixed(yaml)).toContain(repaired);
  expect(verdict(fixed(yaml))).toBe('');
});

it('takes objects of any shape', () => {
  const keys = fc.constantFrom(...keyPlaces.flatMap((place) => place.keys.map(({ key }) => key)));
  const anything = fc.jsonValue({ maxDepth: 2 });
  const section = fc.oneof(fc.dictionary(keys, fc.oneof(fc.string(), anything)), anything);
  const objects = fc.record({
    apiVersion: fc.constantFrom('v1', 'apps/v1'),
    kind: fc.constantFrom('Service', 'Node', 'Pod', 'DaemonSet'),
    metadata: fc.record({ name: anything, labels: section, annotations: section }),
    spec: anything,
  });
  const context = {
    target: { openyurt: '1.7', kubernetes: 34 },
    scope: createScope([], { complete: true }),
    report: ({ message }) => expect(message).toMatch(/^[^\n]+[.?]$/),
  };
  fc.assert(
    fc.property(objects, (value) => checkWellKnownKeys(value, context)),
    { seed: 1, numRuns: 300 },
  );
});
