import { describe, expect, it } from 'vitest';
import { inPod, migrate, refusals } from '../testing/migration.js';
import { betaSet, nodePool, patching, topologyPool, workloadSpec } from '../testing/workloads.js';

describe('a downgrade', () => {
  it('lists pools with their replicas and images', () => {
    const tweaks = [
      {
        pools: ['west'],
        tweaks: { replicas: 4, containerImages: [{ name: 'web', targetImage: 'nginx:2' }] },
      },
    ];
    const { result } = migrate([betaSet({ tweaks })], '1.4');
    expect(result.spec.topology.pools).toEqual([
      topologyPool('east'),
      topologyPool('west', {
        replicas: 4,
        ...inPod({ containers: [{ name: 'web', image: 'nginx:2' }] }),
      }),
    ]);
  });

  it("gives the workloads their selector's labels, and says so", () => {
    const template = { deploymentTemplate: { spec: workloadSpec() } };
    expect(migrate([betaSet({ template })], '1.4').warnings).toContain(
      'gains the labels of its selector',
    );
  });

  it('refuses JSON patches once, at their tweak', () => {
    const tweaks = [
      patching(['east'], ['add', '/spec/paused', true], ['add', '/spec/minReadySeconds', 1]),
    ];
    expect(refusals([betaSet({ tweaks })], '1.4')).toMatch(/^cannot-migrate \| patches: [^\n]*$/);
  });

  it('refuses what the older version cannot say', () => {
    expect(refusals([betaSet({ choice: { nodepoolSelector: {} } })], '1.4')).toContain(
      'cannot choose pools by their labels',
    );
    expect(refusals([nodePool('a', {}, { hostNetwork: true })], '1.3')).toContain(
      "no pools on the host's network",
    );
    expect(
      refusals([admin('v1beta1', { version: 'napa', nodepools: ['a', 'b'] })], '1.5'),
    ).toContain('no place for this spec.nodepools');
    expect(refusals([admin('v1beta1', { version: 'napa', nodepools: ['a'] })], '1.3')).toContain(
      'has no PlatformAdmin',
    );
    expect(
      refusals([gateway('v1beta1', { endpoints: [{ nodeName: 'a', type: 'proxy' }] })], '1.3'),
    ).toContain('type: proxy | ');
  });
});

function admin(version: string, spec: object) {
  return {
    apiVersion: `iot.openyurt.io/${version}`,
    kind: 'PlatformAdmin',
    metadata: { name: 'a' },
    spec,
  };
}

function gateway(version: string, spec: object) {
  return {
    apiVersion: `raven.openyurt.io/${version}`,
    kind: 'Gateway',
    metadata: { name: 'a' },
    spec,
  };
}

describe('other kinds', () => {
  it.each([
    ['0.6', 'v1alpha1'],
    ['1.4', 'v1beta1'],
    ['1.7', 'v1beta2'],
    ['embedded', 'v1beta2'],
  ])('gives %s a NodePool as %s', (to, version) => {
    const pool = nodePool('a', { b: 'c' }, { type: 'Edge' });
    expect(migrate([pool], to).result).toEqual({
      ...pool,
      apiVersion: `apps.openyurt.io/${version}`,
    });
  });

  it("drops a NodePool's selector, and warns of its hostNetwork in 1.7", () => {
    expect(
      migrate([nodePool('a', {}, { selector: { matchLabels: { a: 'b' } } })], '1.6').result.spec,
    ).toEqual({});
    expect(migrate([nodePool('a', {}, { hostNetwork: true })]).notes).toContain(
      'give the stored pool the annotation',
    );
  });

  it("states a PlatformAdmin's old defaults", () => {
    const { result } = migrate([admin('v1alpha2', { poolName: 'a' })], '1.7', { openyurt: '1.4' });
    expect(result).toEqual(
      admin('v1beta1', { nodepools: ['a'], version: 'minnesota', platform: 'edgex' }),
    );
  });

  it('lets a PlatformAdmin keep its sets and additions under the embedded controller', () => {
    const annotations = { AdditionalServices: '[]' };
    const old = { ...admin('v1alpha2', { poolName: 'a' }), metadata: { name: 'a', annotations } };
    expect(migrate([old], 'embedded').notes).toContain('restarts nothing');
    expect(refusals([old])).toContain('ignores AdditionalServices');
  });

  it('takes further pools from the annotation that has them', () => {
    const withPools = (AdditionalNodepools: string) => ({
      ...admin('v1alpha2', { poolName: 'a' }),
      metadata: { name: 'a', annotations: { AdditionalNodepools } },
    });
    const { result, warnings } = migrate([withPools('["a", "b"]')]);
    expect([result.spec.nodepools, result.metadata]).toEqual([['a', 'b'], { name: 'a' }]);
    expect(warnings).toContain('will also run in "b"');
    expect(refusals([withPools('b')])).toContain('not a JSON list');
  });

  it('takes a PlatformAdmin v1alpha1 for the v1alpha2 that it stands for', () => {
    const spec = { version: 'levski', poolName: 'a' };
    const old = admin('v1alpha1', { ...spec, serviceType: 'NodePort' });
    expect(migrate([old], '1.5').result).toEqual(admin('v1alpha2', spec));
    expect(migrate([old]).result.spec.nodepools).toEqual(['a']);
    expect(migrate([old]).warnings).toContain('No later version has serviceType');

    const additionalServices = [{ metadata: { name: 'b' }, spec: { ports: [{ port: 80 }] } }];
    const extended = admin('v1alpha1', { ...spec, additionalServices });
    expect(migrate([extended], '1.5').result.metadata.annotations).toEqual({
      AdditionalServices: JSON.stringify(additionalServices),
    });
    expect(refusals([extended])).toMatch(/^cannot-migrate \| additionalServices:/);
    expect(refusals([admin('v1alpha1', { ...spec, colour: 'red' })])).toMatch(/^unknown-field/);
  });

  it("makes tunnels of a Gateway's endpoints", () => {
    const { result } = migrate([gateway('v1alpha1', { endpoints: [{ nodeName: 'a' }] })]);
    expect(result.spec).toMatchObject({
      endpoints: [{ nodeName: 'a', type: 'tunnel', port: 4500 }],
      tunnelConfig: { Replicas: 1 },
    });
    expect(result.metadata).toEqual({ name: 'a' });
  });
});
