import { definitions } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { arbitraryResources, deepFreeze } from '../testing/arbitrary-resources.js';
import { check, fixed, resourcesOf } from '../testing/index.js';
import { convert } from './convert.js';
import { runRules } from './rules.js';
import { createScope } from './shared/create-scope.js';

const manifest =
  (apiVersion, kind, name) =>
  (spec, metadata = `name: ${name}`) =>
    `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {${metadata}}\nspec: {${spec}}\n`;
const alphaPool = manifest('apps.openyurt.io/v1alpha1', 'NodePool', 'porto');
const betaPool = manifest('apps.openyurt.io/v1beta1', 'NodePool', 'porto');
const pool = manifest('apps.openyurt.io/v1beta2', 'NodePool', 'porto');
const alphaGateway = manifest('raven.openyurt.io/v1alpha1', 'Gateway', 'gw');
const gateway = manifest('raven.openyurt.io/v1beta1', 'Gateway', 'gw');
const alphaAdmin = manifest('iot.openyurt.io/v1alpha2', 'PlatformAdmin', 'sensors');
const admin = manifest('iot.openyurt.io/v1beta1', 'PlatformAdmin', 'sensors');
const ingress = manifest('apps.openyurt.io/v1alpha1', 'YurtIngress', 'web');
const profile = manifest('iot.openyurt.io/v1alpha1', 'DeviceProfile', 'probe');
const bareStaticSet = manifest('apps.openyurt.io/v1alpha1', 'YurtStaticSet', 'gauge');
const bareDevice = manifest('iot.openyurt.io/v1alpha1', 'Device', 'freezer');

const repeatedTaint =
  'taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoSchedule}]';
const device = (spec) => bareDevice(`notify: true, serviceName: rest, profileName: probe, ${spec}`);
const staticSet = (spec, container = '', manifestName = 'gauge') =>
  bareStaticSet(
    `staticPodManifest: "${manifestName}", template: {spec: {containers: [{name: a, image: "a:1", ${container}}]}}, ${spec}`,
  );
const tunnel = (endpoint, spec = '') =>
  gateway(
    `tunnelConfig: {Replicas: 1}, endpoints: [{nodeName: n1, type: tunnel, ${endpoint}}], ${spec}`,
  );
const napa = (spec) => admin(`version: napa, nodepools: [porto], ${spec}`);
const annotated = 'name: porto, annotations: {nodepool.openyurt.io/hostnetwork: "true"}';
const resource = '{name: t, description: d, isHidden: false, properties: {valueType: int32}}';

/** The errors and warnings, as `severity rule field`. */
function verdict(yaml, options) {
  return check(yaml, options)
    .filter(({ severity }) => severity !== 'info')
    .map(({ severity, rule, path }) => `${severity} ${rule} ${path.split('.').at(-1)}`)
    .join('; ');
}

// prettier-ignore
const creations = [
  ['1.3', alphaPool('type: edge'), 'warning unknown-value type'],
  ['1.4', betaPool('type: edge'), 'error unknown-value type'],
  ['1.7', pool('labels: {site: "a b"}'), 'error invalid-label site'],
  ['1.7', pool('taints: [{key: a, effect: Never}]'), 'error unknown-value effect'],
  ['1.3', betaPool(repeatedTaint), 'warning invalid-taint taints[1]'],
  ['1.4', betaPool(repeatedTaint), 'warning invalid-taint taints[1]'],
  ['embedded', pool(repeatedTaint), 'warning invalid-taint taints[1]'],
  ['1.4', alphaPool('selector: {matchLabels: {apps.openyurt.io/nodepool: porto}}'), ''],
  ['1.3', alphaPool('selector: {matchLabels: {site: porto}}'), 'warning overwritten-field selector'],
  ['0.6', betaPool('labels: {site: porto}'), 'warning lost-in-conversion labels'],
  ['1.3', betaPool('labels: {site: porto}'), ''],
  ['1.6', betaPool('hostNetwork: true'), ''],
  ['embedded', betaPool('hostNetwork: true'), ''],
  ['1.7', betaPool('hostNetwork: true', annotated), ''],
  ['1.7', betaPool('type: Cloud, hostNetwork: true'), 'warning lost-in-conversion hostNetwork'],
  ['1.5', alphaPool('type: Cloud', annotated), 'error host-network-on-cloud-pool io/hostnetwork]'],
  ['1.6', betaPool('', annotated), 'warning ignored-setting io/hostnetwork]'],
  ['1.7', pool('leaderElectionStrategy: Random'), 'error unknown-value leaderElectionStrategy'],
  ['1.7', pool('leaderElectionStrategy: mark'), 'warning leader-selector-missing leaderElectionStrategy'],
  ['1.7', pool('leaderReplicas: -1'), 'warning overwritten-field leaderReplicas'],
  ['embedded', pool('leaderReplicas: -1'), 'error out-of-range leaderReplicas'],

  ['1.7', staticSet(''), ''],
  ['1.7', staticSet('').replace('name: gauge', `name: ${'a'.repeat(238)}`), 'error invalid-name name'],
  ['1.7', staticSet('', '', ''), 'error missing-field staticPodManifest'],
  ['1.7', bareStaticSet('staticPodManifest: a'), 'error missing-field template'],
  ['1.4', staticSet('upgradeStrategy: {type: ota}'), 'error unknown-value type'],
  ['1.5', staticSet('upgradeStrategy: {type: ota}'), ''],
  ['1.7', staticSet('upgradeStrategy: {maxUnavailable: "3"}'), 'error invalid-max-unavailable maxUnavailable'],
  ['1.7', staticSet('upgradeStrategy: {maxUnavailable: 0%}'), 'error invalid-max-unavailable maxUnavailable'],
  ['1.7', staticSet('upgradeStrategy: {maxUnavailable: 25%}'), ''],
  ['1.7', staticSet('', 'ports: [{containerPort: 70000}]'), 'error out-of-range containerPort'],
  ['1.7', staticSet('', 'securityContext: {privileged: true}'), 'error webhook-stricter-than-server privileged'],
  ['1.7', staticSet('', 'startupProbe: {tcpSocket: {port: 80}}'), 'error refused-by-webhook startupProbe'],

  ['1.3', alphaGateway('endpoints: []'), 'error gateway-elects-nobody endpoints'],
  ['1.7', alphaGateway('endpoints: []'), 'error gateway-elects-nobody endpoints'],
  ['1.3', alphaGateway('exposeType: LoadBalancer, endpoints: [{nodeName: a, publicIP: 10.0.0.1}]'), 'error conflicting-fields publicIP'],
  ['1.4', alphaGateway('exposeType: LoadBalancer, endpoints: [{nodeName: a, publicIP: 10.0.0.1}]'), ''],
  ['1.3', alphaGateway('exposeType: LoadBalancer, endpoints: [{nodeName: a, underNAT: true}]'), ''],
  ['1.4', alphaGateway('exposeType: LoadBalancer, endpoints: [{nodeName: a, underNAT: true}]'), 'error gateway-nat-conflict underNAT'],
  ['1.3', alphaGateway('endpoints: [{nodeName: a}, {nodeName: b, underNAT: true}]'), 'error gateway-nat-conflict underNAT'],
  ['1.7', tunnel('publicIP: "2001:db8::1"'), ''],
  ['1.7', tunnel('port: 70000'), 'error out-of-range port'],
  ['1.7', tunnel('', 'exposeType: NodePort'), 'error unknown-value exposeType'],
  ['1.7', tunnel('', 'proxyConfig: {Replicas: 1, proxyHTTPPort: "80, 81"}'), ''],
  ['1.7', tunnel('', 'proxyConfig: {Replicas: 1, proxyHTTPPort: "80-90"}'), 'warning ignored-setting proxyHTTPPort'],
  ['1.7', gateway('tunnelConfig: {Replicas: 2}, endpoints: [{nodeName: a, type: tunnel}]'), 'error out-of-range Replicas'],
  ['1.7', gateway('endpoints: [{nodeName: a, type: Tunnel}]'), 'error unknown-value type'],

  ['1.4', alphaAdmin('version: napa, poolName: porto'), 'error unknown-value version'],
  ['1.5', alphaAdmin('poolName: porto'), ''],
  ['1.5', alphaAdmin('version: napa'), 'error missing-field poolName'],
  ['1.5', alphaAdmin('poolName: porto, platform: EdgeX'), 'error unknown-value platform'],
  ['1.6', admin('nodepools: [porto]'), 'error missing-field version'],
  ['embedded', admin('nodepools: [porto, osaka], imageRegistry: mirror.example.com'), ''],
  ['1.7', napa('imageRegistry: mirror.example.com'), 'warning ignored-setting imageRegistry'],
  ['1.7', napa('components: [{name: edgex-vault}]'), 'warning unknown-edgex-component name'],
  ['1.7', napa('') + admin('version: napa, nodepools: [porto]', 'name: b'), 'warning pool-already-taken nodepools[0]'],

  ['0.6', ingress('pools: [{name: a, ingress_ips: [10.0.0.1]}]'), ''],
  ['0.6', ingress('pools: [{name: a, ingress_ips: [10.0.0.0/8]}]'), 'error invalid-ip-address ingress_ips[0]'],
  ['0.6', ingress('pools: [{name: a}]') + ingress('pools: [{name: a}]', 'name: b'), 'error pool-already-taken name'],

  ['1.7', device('nodePool: porto'), ''],
  ['1.7', device(''), 'error missing-field nodePool'],
  ['1.7', device('nodePool: porto, adminState: locked'), 'warning unknown-value adminState'],
  ['1.7', profile(`nodePool: porto, deviceResources: [${resource}]`) + device('nodePool: porto, deviceProperties: {x: {name: x, desiredValue: "1"}}'), 'warning unknown-device-reference name'],
];

it.each(creations)('judges for %s: %s', (openyurt, yaml, expected) => {
  expect(verdict(yaml, { openyurt })).toBe(expected);
});

// prettier-ignore
const updates = [
  ['1.7', pool('type: Edge'), pool(''), ''],
  ['1.3', betaPool(''), betaPool(repeatedTaint), 'error invalid-taint taints[1]'],
  ['1.7', pool('type: Cloud'), pool(''), 'error immutable-field type'],
  ['1.7', pool(''), pool('interConnectivity: true'), 'error immutable-field interConnectivity'],
  ['1.7', pool(''), pool('leaderReplicas: -1'), 'error out-of-range leaderReplicas'],
  ['1.6', betaPool('hostNetwork: true'), betaPool(''), 'error immutable-field hostNetwork'],
  ['1.5', alphaPool('', annotated), alphaPool('', annotated), ''],
  ['1.7', staticSet(''), staticSet('', '', 'other'), 'warning change-not-applied staticPodManifest'],
  ['1.7', staticSet(''), staticSet('', 'args: [a]', 'other'), ''],
  ['1.7', staticSet('', '', ''), staticSet('', 'args: [a]'), 'error stored-object-invalid name'],
  ['1.7', admin('version: napa, nodepools: [osaka]'), napa(''), 'warning change-not-applied nodepools'],
  ['embedded', admin('version: napa, nodepools: [osaka]'), napa(''), ''],
  ['1.7', device('nodePool: a'), device('nodePool: a, location: b'), 'warning change-not-applied managed'],
  ['1.7', device('nodePool: a'), device('nodePool: a, location: b, managed: true'), ''],
];

it.each(updates)('judges for %s the update of %s', (openyurt, stored, yaml, expected) => {
  expect(verdict(yaml, { openyurt, stored })).toBe(expected);
});

// prettier-ignore
it.each([
  [pool('interConnectivity: true'), betaPool(''), 'error immutable-field apiVersion'],
  [pool('enableLeaderElection: true'), betaPool(''), 'warning lost-in-conversion apiVersion'],
  [pool('leaderElectionStrategy: random, leaderReplicas: 1'), betaPool(''), ''],
  [tunnel('port: 4501'), alphaGateway('endpoints: [{nodeName: n1}]'), 'warning lost-in-conversion apiVersion'],
])('judges a write through an older version of %s', (newest, yaml, expected) => {
  const stored = JSON.stringify(convert(resourcesOf(newest)[0], resourcesOf(yaml)[0].apiVersion));
  expect(verdict(yaml, { openyurt: '1.7', stored })).toBe(expected);
});

it('calls a missing pool an error only where a webhook is certain to refuse it', () => {
  const yaml = alphaAdmin('poolName: osaka');
  expect(verdict(yaml + betaPool(''), { openyurt: '1.5' })).toMatch(/^warning missing-nodepool/);
  expect(verdict(yaml, { openyurt: '1.5', complete: true })).toMatch(/^error missing-nodepool/);
  expect(verdict(napa(''), { complete: true })).toMatch(/^warning missing-nodepool/);
});

it.each([
  [admin('version: v3.0.0, nodepools: [porto]'), 'version: minnesota'],
  [staticSet('', 'startupProbe: {httpGet: {port: 80}}'), 'scheme: HTTP'],
  [staticSet('upgradeStrategy: {maxUnavailable: "3"}'), 'maxUnavailable: 3'],
])('repairs %s', (yaml, repaired) => {
  expect(fixed(yaml)).toContain(repaired);
  expect(verdict(fixed(yaml))).toBe('');
});

describe.each(definitions)('$kind $version', (kind) => {
  it('is judged, whatever its values, in messages of one line', () => {
    const cases = (kind.served.length > 0 ? kind.served : ['embedded']).map((openyurt) => {
      const target = { openyurt, kubernetes: 34 };
      const resources = arbitraryResources(kind, target).map(deepFreeze);
      return fc.tuple(fc.constant(target), resources, resources);
    });
    const property = fc.property(fc.oneof(...cases), ([target, written, previous]) => {
      const scope = createScope([{ resource: previous, target }], { complete: true });
      const report = ({ message }) => expect(message).toMatch(/^[^\n]+[.?]$/);
      runRules(written, { target, scope, previous, report });
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
