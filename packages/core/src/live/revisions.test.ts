import { expect, it } from 'vitest';
import { revisionOf } from '../kinds/index.js';
import { changesBetween, revisionContent } from './revisions.js';

it("leaves out the nulls that Go wrote, and keeps those in a patch's value", () => {
  const tweaks = (patch) => [{ tweaks: { patches: [patch] } }];
  const workload = {
    $patch: 'replace',
    workloadTemplate: { deploymentTemplate: { metadata: { creationTimestamp: null } } },
    workloadTweaks: [...tweaks({ path: '/a', value: null }), ...tweaks({ value: { b: null } })],
  };
  const set = { apiVersion: 'apps.openyurt.io/v1beta1', kind: 'YurtAppSet' };
  expect(revisionContent({ data: { spec: { workload } } } as never, set as never)).toEqual({
    workloadTemplate: { deploymentTemplate: {} },
    workloadTweaks: [...tweaks({ path: '/a' }), ...tweaks({ value: { b: null } })],
  });
});

it.each([
  ['deploymentTemplate', {}],
  ['statefulSetTemplate', { volumeClaimTemplates: [{ metadata: { name: 'data' } }] }],
])('gives a %s back as it was written, without the empty fields of Go', (field, more) => {
  const env = [{ name: 'CPU', valueFrom: { resourceFieldRef: { resource: 'limits.cpu' } } }];
  const pod = { containers: [{ name: 'web', env }], volumes: [{ name: 'tmp', emptyDir: {} }] };
  const spec = { selector: { matchLabels: { app: 'web' } }, template: { spec: pod }, ...more };
  const patches = [{ operation: 'add', path: '/spec', value: { strategy: {} } }];
  const workload = {
    workloadTemplate: { [field]: { spec } },
    workloadTweaks: [{ pools: ['a'], tweaks: { patches } }],
  };
  const apiVersion = 'apps.openyurt.io/v1beta1';
  const set = { apiVersion, kind: 'YurtAppSet', metadata: { name: 'web' }, spec: { workload } };
  const { data } = revisionOf(set, 0, { openyurt: 'embedded', kubernetes: 34 });
  expect(revisionContent({ data: JSON.parse(data) }, set)).toEqual(workload);
});

it('matches the items of a list by name, and still tells of a new order', () => {
  const [a, b] = ['a', 'b'].map((name) => ({ name, value: '1' }));
  expect(changesBetween({ env: [b] }, { env: [a, { ...b, value: '2' }] })).toEqual([
    { field: 'env[b].value', before: '1', after: '2' },
    { field: 'env[a]', before: undefined, after: a },
  ]);
  expect(changesBetween({ env: [a, b] }, { env: [b, a] })).toMatchObject([{ field: 'env' }]);
});

it('tells what a new tweak sets, and is not misled by a removed one', () => {
  const image = {
    pools: ['a'],
    tweaks: { containerImages: [{ name: 'web', targetImage: 'w:2' }] },
  };
  const scale = { pools: ['b', 'c'], tweaks: { replicas: 2 } };
  expect(changesBetween({}, { workloadTweaks: [image, scale] })).toEqual([
    { field: 'workloadTweaks[a].tweaks.containerImages[web].targetImage', after: 'w:2' },
    { field: 'workloadTweaks[b].pools', after: ['b', 'c'] },
    { field: 'workloadTweaks[b].tweaks.replicas', after: 2 },
  ]);
  expect(changesBetween({ workloadTweaks: [image, scale] }, { workloadTweaks: [scale] })).toEqual([
    { field: 'workloadTweaks[a]', before: image },
  ]);
});
