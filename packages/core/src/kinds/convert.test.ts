import { describe, expect, it } from 'vitest';
import { hostNetworkKey, nodeLabel } from '../model/keys.js';
import { conversionAnnotation, convert, convertObject, legacyOf } from './index.js';
import { digestOf } from './shared/conversion/digest.js';

const apps = (version) => `apps.openyurt.io/${version}`;
const raven = (version) => `raven.openyurt.io/${version}`;
const iot = (version) => `iot.openyurt.io/${version}`;
const object = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'a' }, spec });

/** Reads a resource in another version, changes it there, and stores it again. */
function editedThrough(version, resource, edit) {
  const shown = structuredClone(convert(resource, version));
  edit(shown.spec, shown);
  return convert(shown, resource.apiVersion);
}

it('refuses a version that the kind lacks', () => {
  const pool = object(apps('v1beta2'), 'NodePool', {});
  expect(convertObject(pool, apps('v2'))).toBeUndefined();
  expect(() => convert(pool, apps('v2'))).toThrow('A NodePool cannot be converted to');
});

it('computes the published FNV-1a, whatever the order of keys', () => {
  const reference = (text) =>
    [...text]
      .reduce(
        (hash, letter) =>
          BigInt.asUintN(64, (hash ^ BigInt(letter.charCodeAt(0))) * 0x100000001b3n),
        0xcbf29ce484222325n,
      )
      .toString(16)
      .padStart(16, '0');
  expect(reference('a')).toBe('af63dc4c8601ec8c');
  expect(digestOf({ b: ['é', null], a: 1 })).toBe(reference('{"a":1,"b":["é",null]}'));
});

describe('NodePool', () => {
  it('needs no annotation of ours for an ordinary pool', () => {
    const spec = { type: 'Edge', labels: { site: 'porto' } };
    expect(convert(object(apps('v1alpha1'), 'NodePool', spec), apps('v1beta2'))).toEqual(
      object(apps('v1beta2'), 'NodePool', spec),
    );
  });

  it("shows hostNetwork in v1alpha1 as OpenYurt's annotation, which can be edited there", () => {
    const pool = object(apps('v1beta2'), 'NodePool', { hostNetwork: true });
    expect(convert(pool, apps('v1beta1')).spec).toEqual({ hostNetwork: true });
    expect(convert(pool, apps('v1alpha1')).metadata.annotations).toEqual({
      [hostNetworkKey]: 'true',
    });
    const edited = editedThrough(apps('v1alpha1'), pool, (_, { metadata }) => {
      delete metadata.annotations;
    });
    expect(edited.spec).toEqual({});
  });

  it('keeps the leaders through an edit in an older version', () => {
    const pool = {
      ...object(apps('v1beta2'), 'NodePool', { interConnectivity: true, leaderReplicas: 2 }),
      status: { readyNodeNum: 1, leaderNum: 1 },
    };
    const edited = editedThrough(apps('v1alpha1'), pool, (spec, { status }) => {
      spec.labels = { site: 'porto' };
      status.readyNodeNum = 2;
    });
    expect(edited).toEqual({
      ...object(apps('v1beta2'), 'NodePool', { ...pool.spec, labels: { site: 'porto' } }),
      status: { readyNodeNum: 2, leaderNum: 1 },
    });
  });

  it('reads the annotation as the first release wrote it', () => {
    const stored =
      '{"format":1,"versions":{"apps.openyurt.io/v1beta2":[{"path":["spec","leaderReplicas"],"value":2,"unedited":"cbf29ce484222325"}]}}';
    const pool = object(apps('v1beta1'), 'NodePool', {});
    pool.metadata.annotations = { [conversionAnnotation]: stored };
    expect(convert(pool, apps('v1beta2'))).toEqual(
      object(apps('v1beta2'), 'NodePool', { leaderReplicas: 2 }),
    );
  });
});

it("keeps a Gateway's proxies when an endpoint is inserted through v1alpha1", () => {
  const endpoints = [
    { nodeName: 'one', type: 'proxy', port: 10262 },
    { nodeName: 'one', type: 'tunnel', port: 4501 },
  ];
  const gateway = object(raven('v1beta1'), 'Gateway', { endpoints, proxyConfig: { Replicas: 1 } });
  const edited = editedThrough(raven('v1alpha1'), gateway, (spec) => {
    spec.endpoints.unshift({ nodeName: 'two' });
  });
  expect(edited.spec.endpoints).toEqual([
    { nodeName: 'two', type: 'tunnel', port: 4500 },
    ...endpoints,
  ]);
});

describe('PlatformAdmin', () => {
  it('turns poolName into nodepools, and keeps security', () => {
    const admin = object(iot('v1alpha2'), 'PlatformAdmin', { poolName: 'porto', security: true });
    expect(convert(admin, iot('v1beta1'))).toEqual(
      object(iot('v1beta1'), 'PlatformAdmin', { nodepools: ['porto'], security: true }),
    );
  });

  it('keeps the other pools when poolName is edited', () => {
    const admin = object(iot('v1beta1'), 'PlatformAdmin', { nodepools: ['porto', 'osaka'] });
    const edited = editedThrough(iot('v1alpha2'), admin, (spec) => (spec.poolName = 'quito'));
    expect(edited.spec).toEqual({ nodepools: ['quito', 'osaka'] });
  });
});

describe('YurtAppSet', () => {
  const selector = { matchLabels: { app: 'till' } };
  const template = { spec: { containers: [{ name: 'till', image: 'till:1' }] } };
  const inPool = (key, operator, name) => ({
    matchExpressions: [{ key, operator, values: [name] }],
  });
  const pools = [
    { name: 'p', nodeSelectorTerm: inPool(nodeLabel, 'In', 'porto'), replicas: 2, patch: { a: 1 } },
    { name: 'arm', nodeSelectorTerm: inPool('kubernetes.io/arch', 'In', 'arm64'), replicas: 1 },
    { name: 'rest', nodeSelectorTerm: inPool(nodeLabel, 'NotIn', 'osaka') },
    { name: 'anywhere', tolerations: [{ operator: 'Exists' }] },
  ];
  const alpha = object(apps('v1alpha1'), 'YurtAppSet', {
    selector,
    workloadTemplate: { deploymentTemplate: { spec: { template } } },
    topology: { pools },
  });
  const stored = convert(alpha, apps('v1beta1'));
  const imageTweak = {
    nodepoolSelector: {},
    tweaks: { containerImages: [{ name: 'till', targetImage: 'till:2' }] },
  };
  const beta = object(apps('v1beta1'), 'YurtAppSet', {
    pools: ['porto'],
    nodepoolSelector: { matchLabels: { tier: 'edge' } },
    workload: {
      workloadTemplate: { deploymentTemplate: { spec: { selector, template, replicas: 3 } } },
      workloadTweaks: [imageTweak],
    },
  });

  it('stores v1alpha1 in the spec, in the format of the first release', () => {
    expect(stored).toEqual(
      object(apps('v1beta1'), 'YurtAppSet', {
        pools: ['porto'],
        workload: {
          workloadTemplate: { deploymentTemplate: { spec: { selector, template } } },
          workloadTweaks: [{ pools: ['porto'], tweaks: { replicas: 2 } }],
        },
        legacy: { format: 1, digest: '7138eff019c2d535', pools },
      }),
    );
    expect(legacyOf(stored)).toEqual({ state: 'current', set: alpha });
    expect(legacyOf(beta)).toEqual({ state: 'absent' });
  });

  it.each([
    ['pools', (spec) => spec.pools.push('osaka')],
    ['tweaks', (spec) => spec.workload.workloadTweaks.push(imageTweak)],
    ['pool selector', (spec) => (spec.nodepoolSelector = {})],
    ['format', (spec) => (spec.legacy.format = 2)],
  ])('ignores the record once its %s changed', (_, edit) => {
    const edited = structuredClone(stored);
    edit(edited.spec);
    expect(legacyOf(edited)).toEqual({ state: 'stale' });
  });

  it('keeps the record through an edit of the template', () => {
    const edited = structuredClone(stored);
    edited.spec.workload.workloadTemplate.deploymentTemplate.spec.paused = true;
    expect(legacyOf(edited).set.spec).toMatchObject({
      topology: { pools },
      workloadTemplate: { deploymentTemplate: { spec: { paused: true } } },
    });
  });

  it('keeps tweaks and selector when a v1beta1 set is scaled through v1alpha1', () => {
    const edited = editedThrough(apps('v1alpha1'), beta, (spec) => {
      spec.topology.pools[0].replicas = 5;
    });
    const workloadTweaks = [imageTweak, { pools: ['porto'], tweaks: { replicas: 5 } }];
    expect(edited).toEqual({
      ...beta,
      spec: { ...beta.spec, workload: { ...beta.spec.workload, workloadTweaks } },
    });
  });

  it('becomes a v1alpha1 set after an edit that only v1alpha1 can express', () => {
    const edited = editedThrough(apps('v1alpha1'), beta, (spec) => {
      spec.topology.pools[0].patch = { a: 1 };
    });
    expect(legacyOf(edited).set.spec.topology.pools[0].patch).toEqual({ a: 1 });
  });

  it('stores thousands of pools without an annotation', () => {
    const many = Array.from({ length: 3000 }, (_, index) => ({ ...pools[0], name: `p${index}` }));
    const workloadSummary = many.map(({ name }) => ({
      workloadName: name,
      replicas: 2,
      readyReplicas: 2,
    }));
    const spec = { ...alpha.spec, topology: { pools: many } };
    const large = convert({ ...alpha, spec, status: { workloadSummary } }, apps('v1beta1'));
    expect(large.metadata.annotations).toBeUndefined();
    expect(convert(large, apps('v1alpha1')).spec).toEqual(spec);
  });

  it('does not bring an old status back once the controller has written a new one', () => {
    const status = { currentRevision: 'r1', replicas: 9, readyReplicas: 4, templateType: 'x' };
    const running = convert({ ...alpha, status }, apps('v1beta1'));
    running.status = { currentRevision: 'r2', totalWorkloads: 4, readyWorkloads: 4 };
    expect(convert(running, apps('v1alpha1')).status).toMatchObject({
      currentRevision: 'r2',
      replicas: 3,
      readyReplicas: 3,
    });
  });
});
