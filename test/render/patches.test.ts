import { applyOperation, resolvePointer, strategicMerge } from '@yurt-toolkit/core/kubernetes';
import { kubernetesShape } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findKubectl, lacks } from '../harness/binaries.js';
import { run } from '../harness/process.js';

const kubectl = findKubectl();
const shape = kubernetesShape('Deployment');
const samples = Number(process.env.YURT_TEST_PATCHES ?? 25);
const refused = 'refused';

const variables = (...names: string[]) => names.map((name) => ({ name, value: 'old' }));
const web = { name: 'web', image: 'nginx', args: ['a', 'b'], env: variables('A', 'B', 'C', 'D') };
const original = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web', labels: { a: '1', b: '2' }, finalizers: ['x/a', 'x/b', 'x/c'] },
  spec: {
    strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1 } },
    template: {
      spec: {
        containers: [web, { name: 'log', ports: [{ containerPort: 80, name: 'http' }] }],
        tolerations: [{ key: 'a' }],
        volumes: [{ name: 'data', emptyDir: {} }],
      },
    },
  },
};

const inPod = (spec: object) => ({ spec: { template: { spec } } });
const inWeb = (fields: object) => inPod({ containers: [{ name: 'web', ...fields }] });

async function byKubectl(type: string, patch: unknown) {
  const args = [
    'patch',
    '--local',
    '-f',
    '-',
    '-o',
    'json',
    '--type',
    type,
    '-p',
    JSON.stringify(patch),
  ];
  const { status, stdout } = await run(kubectl!, args, { input: JSON.stringify(original) });
  return status === 0 ? JSON.parse(stdout) : refused;
}

async function expectSameMerge(patch) {
  const outcome = strategicMerge(original, patch, shape);
  const ours = 'failure' in outcome ? refused : outcome.document;
  expect(ours, JSON.stringify(patch)).toEqual(await byKubectl('strategic', patch));
}

describe.skipIf(lacks(kubectl, 'kubectl'))('patches agree with kubectl patch --local', () => {
  it.each(
    Object.entries({
      'a null': { metadata: { labels: { a: null, c: '3', absent: null } } },
      'a replaced map': { metadata: { labels: { $patch: 'replace', c: '3' } } },
      'a deleted map': { spec: { strategy: { $patch: 'delete' } } },
      'nulls in a new map': inPod({ securityContext: { runAsUser: 1, fsGroup: null } }),
      'a list with no merge key': inPod({ tolerations: [{ key: 'b' }] }),
      'a new container': inPod({
        containers: [
          { name: 'new', image: 'a' },
          { name: 'log', image: 'b' },
        ],
      }),
      'a number as merge key': inPod({
        containers: [{ name: 'log', ports: [{ containerPort: 80, name: 'www' }] }],
      }),
      'a replaced list': inWeb({ env: [{ name: 'E' }, { $patch: 'replace' }] }),
      'a deletion from an absent list': inPod({
        initContainers: [{ name: 'a', $patch: 'delete' }, { name: 'b' }],
      }),
      'retained keys': { spec: { strategy: { $retainKeys: ['type'], type: 'Recreate' } } },
      'retained keys in an item': inPod({
        volumes: [{ $retainKeys: ['name', 'secret'], name: 'data', secret: { secretName: 'a' } }],
      }),
      'merged scalars': { metadata: { finalizers: ['x/d', 'x/b'] } },
      'deleted scalars': { metadata: { '$deleteFromPrimitiveList/finalizers': ['x/b'] } },
      'ordered scalars': { metadata: { '$setElementOrder/finalizers': ['x/c', 'x/a'] } },
      'a missing merge key': inWeb({ env: [{ value: 'a' }] }),
      'an unknown directive': { spec: { $patch: 'remove' } },
      'a key that is not retained': { spec: { strategy: { $retainKeys: [], type: 'Recreate' } } },
      'an order that contradicts the list': inWeb({
        '$setElementOrder/env': [{ name: 'B' }],
        env: [{ name: 'A' }],
      }),
    }),
  )('on %s', (_, patch) => expectSameMerge(patch));

  it('on the order of merged lists', async () => {
    const names = fc.shuffledSubarray([...'ABCDEF'], { minLength: 1 });
    const fates = fc.array(fc.constantFrom('set', 'set', 'delete', 'order'), {
      minLength: 6,
      maxLength: 6,
    });
    const lists = fc.sample(fc.tuple(names, fates, fc.boolean()), { seed: 1, numRuns: samples });
    for (const [chosen, fate, isOrdered] of lists) {
      const env = chosen.flatMap((name, index) => {
        if (fate[index] === 'order') return [];
        return fate[index] === 'set' ? { name, value: 'new' } : { name, $patch: 'delete' };
      });
      const order = chosen.filter((_, index) => fate[index] !== 'delete').map((name) => ({ name }));
      await expectSameMerge(inWeb({ env, ...(isOrdered && { '$setElementOrder/env': order }) }));
    }
  });

  it.each([
    ['add', '/metadata/labels/a~1b', 'x'],
    ['add', '/metadata/annotations/a', 'x'],
    ['replace', '/metadata/labels/absent', 'x'],
    ['remove', '/metadata/labels/absent', undefined],
    ['add', '/metadata/finalizers/3', 'x/d'],
    ['add', '/metadata/finalizers/4', 'x/d'],
    ['add', '/metadata/finalizers/-1', 'x/d'],
    ['replace', '/metadata/finalizers/-', 'x/d'],
    ['remove', '/metadata/finalizers/-1', undefined],
  ] as const)('on the JSON patch %s %s', async (action, path, value) => {
    const pointer = resolvePointer(path, shape, { openyurt: 'embedded', kubernetes: 34 });
    const outcome = applyOperation(original, { action, pointer, value });
    const ours = 'failure' in outcome ? refused : outcome.document;
    expect(ours).toEqual(await byKubectl('json', [{ op: action, path, value }]));
  });
});
