import { describe, expect, it } from 'vitest';
import { formatPath } from '../model/index.js';
import {
  alphaSet,
  betaSet,
  daemon,
  deployments,
  nodePool,
  overrider,
  patching,
  podSpecPointer,
  statefulSets,
  topologyPool,
} from '../testing/workloads.js';
import { convert } from './convert.js';
import { changeOf } from '../live/index.js';
import { render, revisionOf, selectedPools } from './index.js';
import { createScope } from './shared/create-scope.js';

const embedded = { openyurt: 'embedded', kubernetes: 34 } as const;
const release = (openyurt) => ({ ...embedded, openyurt });
const pod = ['spec', 'template', 'spec'];

function scopeOf(others, complete = false) {
  return createScope(
    others.map((resource) => ({ resource, target: embedded })),
    { complete },
  );
}

function rendered(resource, others = [], target = embedded) {
  const before = structuredClone(resource);
  const rendering = render(resource, scopeOf(others), target, { revision: 'r1' });
  expect(resource).toEqual(before);
  const workloads = rendering.objects.map(({ object }) => object);
  const pods = workloads.map(({ spec }) => spec.template.spec);
  const origin = (...path) => {
    const { source, path: written } = rendering.objects[0].originOf(path);
    return `${source} ${formatPath(written)}`.trim();
  };
  return { ...rendering, workloads, pods, origin };
}

describe('a v1beta1 set', () => {
  it('gets OpenYurt’s labels and a name that never changes', () => {
    const set = { ...betaSet(), metadata: { name: 'web', namespace: 'shop' } };
    const own = {
      'apps.openyurt.io/pool-name': 'east',
      'apps.openyurt.io/controller-revision-hash': 'r1',
    };
    expect(rendered(set).workloads[0]).toEqual({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: {
        name: 'web-east-hm89w',
        namespace: 'shop',
        labels: { app: 'web', 'apps.openyurt.io/ref-yurtappset': 'web', ...own },
        annotations: { 'apps.openyurt.io/ref-nodepool': 'east' },
      },
      spec: {
        selector: { matchLabels: { app: 'web', 'apps.openyurt.io/pool-name': 'east' } },
        template: {
          metadata: { labels: { app: 'web', ...own } },
          spec: {
            containers: [{ name: 'web', image: 'nginx:1' }],
            nodeSelector: { 'apps.openyurt.io/nodepool': 'east' },
          },
        },
      },
    });
  });

  it('selects by name or label, with the labels that the webhook adds', () => {
    const nodepoolSelector = { matchLabels: { 'nodepool.openyurt.io/type': 'edge' } };
    const set = betaSet({ choice: { pools: ['absent', 'cloud'], nodepoolSelector } });
    const pools = [nodePool('edge'), nodePool('cloud', {}, { type: 'Cloud' })];
    const names = (complete) =>
      selectedPools(set, scopeOf(pools, complete), embedded).map(({ name }) => name);
    expect(names(false)).toEqual(['absent', 'cloud', 'edge']);
    expect(names(true)).toEqual(['cloud', 'edge']);
  });

  it('explains a selector with nothing to match', () => {
    const { objects, notes } = rendered(betaSet({ choice: { nodepoolSelector: {} } }));
    expect(objects).toEqual([]);
    expect(notes).toEqual([expect.stringContaining('no NodePools to match')]);
  });

  it('applies tweaks in order, with every patch after all replicas and images', () => {
    const containerImages = [{ name: 'web', targetImage: 'nginx:2' }];
    const tweaks = [
      patching(['east'], ['replace', '/spec/replicas', 7]),
      { nodepoolSelector: {}, tweaks: { replicas: 2, containerImages } },
      { pools: ['west'], tweaks: { replicas: 3 } },
    ];
    const { workloads, pods, origin } = rendered(betaSet({ tweaks }));
    expect(workloads.map(({ spec }) => spec.replicas)).toEqual([7, 3]);
    expect(pods.map(({ containers }) => containers[0].image)).toEqual(['nginx:2', 'nginx:2']);
    expect(origin('spec', 'replicas')).toBe(
      'resource spec.workload.workloadTweaks[0].tweaks.patches[0].value',
    );
    expect(origin(...pod, 'containers', 0, 'image')).toMatch(/\[1\].*\[0\]\.targetImage$/);
    expect(origin('metadata', 'name')).toBe('controller');
  });

  it('fills in the pool’s name, in keys too, and keeps its own labels and node selector', () => {
    const tweak = patching(
      ['east'],
      ['add', '/metadata/labels', { '{{nodepool-name}}': 'at-{{nodepool-name}}' }],
      ['replace', `${podSpecPointer}/nodeSelector`, { disk: 'ssd' }],
    );
    const { workloads, pods } = rendered(betaSet({ tweaks: [tweak] }));
    expect(workloads[0].metadata.labels).toMatchObject({
      east: 'at-east',
      'apps.openyurt.io/pool-name': 'east',
    });
    expect(workloads[0].metadata.labels).not.toHaveProperty('app');
    expect(pods[0].nodeSelector).toEqual({ disk: 'ssd', 'apps.openyurt.io/nodepool': 'east' });
  });

  it('follows items that patches move', () => {
    const template = deployments({ tolerations: [{ key: 'a' }, { key: 'b' }, { key: 'c' }] });
    const list = `${podSpecPointer}/tolerations`;
    const tweak = patching(['east'], ['remove', `${list}/1`], ['add', `${list}/0`, { key: 'd' }]);
    const { origin } = rendered(betaSet({ template, tweaks: [tweak] }));
    const origins = [0, 1, 2].map((index) => origin(...pod, 'tolerations', index, 'key'));
    expect(origins.map((text) => text.split('.').slice(-2).join('.'))).toEqual([
      'value.key',
      'tolerations[0].key',
      'tolerations[2].key',
    ]);
  });

  it('returns a bad patch as a problem of its pool alone', () => {
    const tweak = patching(['east'], ['remove', `${podSpecPointer}/volumes/0`]);
    const { pools, objects, problems } = rendered(betaSet({ tweaks: [tweak] }));
    expect(pools).toEqual(['east', 'west']);
    expect(objects.map(({ pool }) => pool)).toEqual(['west']);
    expect(problems).toMatchObject([{ pool: 'east', rule: 'patch-does-not-apply' }]);
  });

  it('drops unknown fields without guessing, and refuses wrong types', () => {
    const tweak = patching(['east'], ['add', `${podSpecPointer}/hostPid`, true]);
    const { pods } = rendered(
      betaSet({ template: deployments({ hostNetwok: true }), tweaks: [tweak] }),
    );
    expect(Object.keys(pods[0])).toEqual(['containers', 'nodeSelector']);
    const broken = rendered(betaSet({ template: deployments({ containers: 'web' }) }));
    expect(broken.objects).toEqual([]);
    expect(formatPath(broken.problems[0].path)).toMatch(/\.containers$/);
  });
});

describe('a v1alpha1 set', () => {
  const own = { key: 'disk', operator: 'Exists' };
  const required = { nodeSelectorTerms: [{ matchExpressions: [own] }] };
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } };

  it('adds the pool’s term and tolerations to the template’s', () => {
    const pool = topologyPool('east', { tolerations: [{ key: 'b' }] });
    const set = alphaSet([pool], statefulSets({ affinity, tolerations: [{ key: 'a' }] }));
    const { pods, origin } = rendered(set);
    const terms = [
      'affinity',
      'nodeAffinity',
      'requiredDuringSchedulingIgnoredDuringExecution',
      'nodeSelectorTerms',
    ];
    expect(terms.reduce((value, key) => value[key], pods[0])).toEqual([
      { matchExpressions: [own, ...pool.nodeSelectorTerm.matchExpressions] },
    ]);
    expect(pods[0].tolerations).toEqual([{ key: 'a' }, { key: 'b' }]);
    expect(pods[0].containers[0].imagePullPolicy).toBe('Always');
    expect(origin(...pod, 'tolerations', 1, 'key')).toBe(
      'resource spec.topology.pools[0].tolerations[0].key',
    );
    expect(origin(...pod, ...terms, 0, 'matchExpressions', 1)).toMatch(
      /nodeSelectorTerm.matchExpressions\[0\]$/,
    );
  });

  it('merges the pool’s patch, and knows which values are the patch’s', () => {
    const containers = [
      { name: 'log', image: 'vector' },
      { name: 'web', image: 'nginx:2' },
    ];
    const patch = { spec: { template: { spec: { containers } } } };
    const { workloads, pods, origin } = rendered(alphaSet([topologyPool('east', { patch })]));
    expect(pods[0].containers).toMatchObject(containers);
    expect(JSON.parse(workloads[0].metadata.annotations['apps.openyurt.io/patch'])).toEqual(patch);
    expect(origin(...pod, 'containers', 1, 'image')).toMatch(
      /patch\.spec.*containers\[1\]\.image$/,
    );
    expect(origin(...pod, 'containers', 1, 'ports')).toMatch(
      /deploymentTemplate.*containers\[0\]\.ports$/,
    );
  });

  it('leaves unset replicas to an autoscaler, where 1.4 makes them 0', () => {
    const set = alphaSet([{ name: 'east' }]);
    expect(rendered(set).workloads[0].spec).not.toHaveProperty('replicas');
    expect(rendered(set, [], release('1.4')).workloads[0].spec.replicas).toBe(0);
  });

  it('renders the same when it is stored as v1beta1', () => {
    const set = alphaSet([topologyPool('east', { name: 'a', patch: { spec: { paused: true } } })]);
    const stored = convert(set, 'apps.openyurt.io/v1beta1');
    expect(rendered(stored).workloads).toEqual(rendered(set).workloads);
    expect(rendered(stored).origin('spec', 'paused')).toBe(
      'resource spec.legacy.pools[0].patch.spec.paused',
    );
    expect(revisionOf(stored, 0, embedded)).toEqual(revisionOf(set, 0, embedded));
  });
});

describe('a daemon', () => {
  const taints = [{ key: 'outdoor', value: 'yes', effect: 'NoSchedule' }];
  const pools = [nodePool('east', {}, { taints }), nodePool('west')];

  it('replaces the node selector and tolerates the pool’s taints', () => {
    const { pods } = rendered(daemon(deployments({ nodeSelector: { disk: 'ssd' } })), pools);
    expect(pods[0].nodeSelector).toEqual({ 'apps.openyurt.io/nodepool': 'east' });
    expect(pods[0].tolerations).toEqual([
      { key: 'outdoor', operator: 'Exists', effect: 'NoSchedule' },
    ]);
  });

  it('is changed by its overrider, entry by entry', () => {
    const patches = [
      { operation: 'add', path: `${podSpecPointer}/hostname`, value: '{{nodepool}}' },
    ];
    const entries = [
      { pools: ['*'], items: [{ replicas: 2 }] },
      { pools: ['*', '-west'], items: [{ replicas: 3 }], patches },
    ];
    const { workloads, pods, origin } = rendered(daemon(), [
      ...pools,
      overrider('YurtAppDaemon', entries),
    ]);
    expect(workloads.map(({ spec }) => spec.replicas)).toEqual([3, 2]);
    expect(pods.map(({ hostname }) => hostname)).toEqual(['east', undefined]);
    expect(origin('spec', 'replicas')).toBe('overrider entries[1].items[0].replicas');
  });
});

describe('a revision', () => {
  it('has the hash that OpenYurt’s function gives', () => {
    const empty = betaSet({ template: {} });
    expect(revisionOf(empty, 0, embedded)).toEqual({
      name: 'web-694bbcc68',
      hash: '694bbcc68',
      data: '{"spec":{"workload":{"$patch":"replace","workloadTemplate":{}}}}',
    });
    expect(revisionOf(empty, 1, embedded).hash).toBe('694bbcc69');
  });

  it('depends on the tweaks and the release, but not on the pools', () => {
    const hash = (set, target = embedded) => revisionOf(set, 0, target).hash;
    expect(hash(betaSet({ choice: { pools: ['north'] } }))).toBe(hash(betaSet()));
    expect(hash(betaSet({ tweaks: [{ tweaks: { replicas: 0 } }] }))).not.toBe(hash(betaSet()));
    expect(hash(betaSet(), release('1.7'))).toBe(hash(betaSet()));
    expect(revisionOf(betaSet(), 0, release('1.6')).data).toContain('"creationTimestamp":null');
  });

  it('does not tell pod templates apart', () => {
    const workload = (set, revision) =>
      render(set, scopeOf([]), embedded, { revision }).objects[0].object;
    const changed = betaSet({ template: deployments({ hostname: 'a' }) });
    expect(changeOf(workload(betaSet(), 'a'), workload(betaSet(), 'b'))).toBe('none');
    expect(changeOf(workload(betaSet(), 'a'), workload(changed, 'a'))).toBe('restart');
  });
});
