import { definitions, findDefinition, isClean } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deepEqual } from '../model/index.js';
import { arbitraryResources, deepFreeze } from '../testing/arbitrary-resources.js';
import { applyDefaults } from './index.js';

describe.each(definitions)('$kind $version', (definition) => {
  const runtimes = [...definition.served, ...(definition.embedded ? ['embedded'] : [])];
  const cases = fc.oneof(
    ...runtimes.flatMap((openyurt) =>
      [18, 34].map((kubernetes) => {
        const target = { openyurt, kubernetes };
        return fc.tuple(arbitraryResources(definition, target), fc.constant(target));
      }),
    ),
  );

  it('is defaulted once, on a copy, with only fields that the target has', () => {
    const property = fc.property(cases, ([resource, target]) => {
      const defaulted = applyDefaults(deepFreeze(resource), target);
      expect(deepEqual(applyDefaults(deepFreeze(defaulted), target), defaulted)).toBe(true);
      expect(isClean(definition, defaulted, target)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

function defaulted(apiVersion, kind, openyurt, spec = {}) {
  expect(findDefinition(apiVersion, kind)).toBeDefined();
  const resource = { apiVersion, kind, metadata: { name: 'porto' }, spec };
  return applyDefaults(resource, { openyurt, kubernetes: 34 });
}

const selector = { matchLabels: { 'apps.openyurt.io/nodepool': 'porto' } };

it.each([
  ['0.6', undefined, { selector }],
  ['1.3', { 'openyurt.io/node-pool-type': '' }, { selector }],
  ['1.4', undefined, { type: 'Edge' }],
  ['1.5', { 'nodepool.openyurt.io/type': 'edge' }, { type: 'Edge' }],
])('defaults a pool as %s does', (release, labels, spec) => {
  const pool = defaulted('apps.openyurt.io/v1beta1', 'NodePool', release);
  expect(pool.metadata.labels).toEqual(labels);
  expect(pool.spec).toEqual(spec);
});

it("appends the shared resources after a pool's own", () => {
  const services = { group: '', version: 'v1', resource: 'services' };
  const nodes = { ...services, resource: 'nodes' };
  const spec = { leaderReplicas: -1, poolScopeMetadata: [nodes, services] };
  expect(defaulted('apps.openyurt.io/v1beta2', 'NodePool', '1.7', spec).spec).toEqual({
    type: 'Edge',
    leaderElectionStrategy: 'random',
    leaderReplicas: 1,
    poolScopeMetadata: [
      nodes,
      services,
      { group: 'discovery.k8s.io', version: 'v1', resource: 'endpointslices' },
    ],
  });
});

it('names a static pod after its set, and always pulls its image', () => {
  const template = {
    metadata: { name: 'other', namespace: 'other' },
    spec: { containers: [{ name: 'a', image: 'a:1' }] },
  };
  const { spec } = defaulted('apps.openyurt.io/v1alpha1', 'YurtStaticSet', '1.7', { template });
  expect(spec.upgradeStrategy).toEqual({ type: 'AdvancedRollingUpdate', maxUnavailable: '10%' });
  expect(spec.revisionHistoryLimit).toBe(10);
  expect(spec.template.metadata).toEqual({ name: 'porto' });
  expect(spec.template.spec.containers[0].imagePullPolicy).toBe('Always');
});

it("replaces a Gateway's selector, and gives each type of endpoint its port", () => {
  const endpoints = [{ type: 'proxy' }, { type: 'tunnel', port: 0 }, { type: 'tunnel', port: 1 }];
  const written = { nodeSelector: selector, endpoints };
  const { spec } = defaulted('raven.openyurt.io/v1beta1', 'Gateway', '1.7', written);
  expect(spec.nodeSelector).toEqual({ matchLabels: { 'raven.openyurt.io/gateway': 'porto' } });
  expect(spec.endpoints.map(({ port }) => port)).toEqual([10262, 4500, 1]);
});

it.each([
  ['1.4', 'minnesota'],
  ['1.5', 'napa'],
])('gives a PlatformAdmin on %s EdgeX %s', (release, version) => {
  const { spec } = defaulted('iot.openyurt.io/v1alpha2', 'PlatformAdmin', release);
  expect(spec).toEqual({ version, platform: 'edgex' });
});

it('gives a YurtIngress one replica in place of none', () => {
  const written = { ingress_controller_replicas_per_pool: 0, ingress_controller_image: 'own:1' };
  expect(defaulted('apps.openyurt.io/v1alpha1', 'YurtIngress', '0.6', written).spec).toEqual({
    ingress_controller_replicas_per_pool: 1,
    ingress_controller_image: 'own:1',
    ingress_webhook_certgen_image: expect.stringMatching(/kube-webhook-certgen:v1\.5\.1$/),
  });
});
