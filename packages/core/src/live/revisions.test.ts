import { describe, expect, it } from 'vitest';
import { revisionOf } from '../kinds/index.js';
import { changesBetween, revisedField, revisionContent, speltLike } from './revisions.js';

it("leaves out the nulls that Go wrote, and keeps those in a patch's value", () => {
  const tweaks = (patch) => [{ tweaks: { patches: [patch] } }];
  const workload = {
    $patch: 'replace',
    workloadTemplate: { deploymentTemplate: { metadata: { creationTimestamp: null } } },
    workloadTweaks: [...tweaks({ path: '/a', value: null }), ...tweaks({ value: { b: null } })],
  };
  const set = { apiVersion: 'apps.openyurt.io/v1beta1' };
  expect(revisionContent({ data: { spec: { workload } } } as never, set as never)).toEqual({
    workloadTemplate: { deploymentTemplate: { metadata: {} } },
    workloadTweaks: [...tweaks({ path: '/a' }), ...tweaks({ value: { b: null } })],
  });
});

describe.each([
  ['v1beta1', 'YurtAppSet', 'deploymentTemplate'],
  ['v1beta1', 'YurtAppSet', 'statefulSetTemplate'],
  ['v1alpha1', 'YurtAppSet', 'statefulSetTemplate'],
  ['v1alpha1', 'YurtAppDaemon', 'deploymentTemplate'],
])('a revision of a %s %s with a %s', (version, kind, field) => {
  const target = { openyurt: 'embedded', kubernetes: 34 } as const;
  const selector = { matchLabels: { app: 'web' } };
  function resource(...containers: object[]) {
    const template = { spec: { containers, volumes: [{ name: 'tmp', emptyDir: {} }] } };
    const workloadTemplate = { [field]: { spec: { template } } };
    const workloadTweaks = [{ pools: ['a'], tweaks: { replicas: 2 } }];
    const spec =
      version === 'v1beta1'
        ? { workload: { workloadTemplate, workloadTweaks } }
        : { selector, workloadTemplate };
    return { apiVersion: `apps.openyurt.io/${version}`, kind, metadata: { name: 'web' }, spec };
  }
  const web = { name: 'web', image: 'web:1', resources: { limits: { cpu: 0.5 } } };
  const past = resource({ ...web, imagePullPolicy: 'Never' }, { name: 'log', image: 'log:1' });

  it('comes back as it was written, without what was added since', () => {
    const data = JSON.parse(revisionOf(past, 0, target).data);
    const present = resource({ ...web, image: 'web:2', workingDir: '/', comand: ['run'] });
    const spec = { ...present.spec, [revisedField(present)]: revisionContent({ data }, present) };
    expect(speltLike(present, { ...present, spec }, target)).toEqual(past);
  });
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
