// Mistakes as operators make them: each has one finding, and its repair leaves none.
import { describe, expect, it } from 'vitest';
import { limits, suggest } from '../model/index.js';
import { check, fixed, reportOn } from '../testing/index.js';
import {
  alphaSet,
  betaSet,
  daemon,
  deployments,
  overrider,
  patching,
  statefulSets,
  textOf,
  topologyPool,
} from '../testing/workloads.js';
import { fixText } from './fix.js';

function verdict(text: string, options = {}) {
  return check(text, options)
    .filter(({ severity, rule }) => severity !== 'info' && rule !== 'outdated-version')
    .map(({ severity, rule }) => `${severity} ${rule}`);
}

const admin = (version: string, spec: object) => ({
  apiVersion: `iot.openyurt.io/${version}`,
  kind: 'PlatformAdmin',
  metadata: { name: 'edgex' },
  spec: { version: 'minnesota', ...spec },
});
const tweaked = (tweaks: object) => betaSet({ tweaks: [{ pools: ['east'], tweaks }] });
const selecting = (nodepoolSelector: object) => betaSet({ choice: { nodepoolSelector } });
const withPod = (pod: object) => betaSet({ template: deployments(pod) });
const patchedWith = (container: object) =>
  alphaSet([
    topologyPool('east', { patch: { spec: { template: { spec: { containers: [container] } } } } }),
  ]);
const probed = deployments({
  containers: [{ name: 'web', image: 'nginx', startupProbe: { httpGet: { port: 80 } } }],
});
const { subject, entries, ...bareOverrider } = overrider('YurtAppSet', [
  { pools: ['east'], items: [{ replicas: 2 }] },
]);

describe('one finding', () => {
  it.each([
    [
      'poolName in v1beta1',
      admin('v1beta1', { poolName: 'porto' }),
      'error field-of-other-api-version',
    ],
    [
      '"op" in a patch',
      tweaked({ patches: [{ op: 'add', path: '/spec/replicas', value: 2 }] }),
      'error unknown-field',
    ],
    [
      'imageClaim in a tweak',
      tweaked({ containerImages: [{ name: 'web', imageClaim: 'web:2' }] }),
      'error unknown-field',
    ],
    [
      'labels without matchLabels',
      selecting({ tier: 'shop', site: 'east' }),
      'error wrong-nesting',
    ],
    [
      'a type label in capitals',
      selecting({ matchLabels: { 'nodepool.openyurt.io/type': 'Edge' } }),
      'warning selector-matches-no-pool',
    ],
    ["a set's startup probe", alphaSet(undefined, probed), 'error refused-by-webhook'],
    ["a daemon's startup probe", daemon(probed), 'error refused-by-webhook'],
    ['a key in full-width letters', withPod({ ｈｏｓｔｎａｍｅ: 'web' }), 'error unknown-field'],
  ])('and a repair for %s', (_, resource, expected) => {
    expect(verdict(textOf(resource))).toEqual([expected]);
    expect(verdict(fixed(textOf(resource)))).toEqual([]);
  });

  it.each([
    [
      'a template without "workload"',
      { ...betaSet(), spec: { pools: ['east'], workloadTemplate: deployments() } },
      'error misplaced-field',
    ],
    [
      'a pool chosen by a label that no node has',
      alphaSet([
        topologyPool('east', {
          nodeSelectorTerm: {
            matchExpressions: [{ key: 'openyurt.io/nodepool', operator: 'Exists' }],
          },
        }),
      ]),
      'warning misspelt-key',
    ],
    [
      'a patch that the release merges into a conflict',
      betaSet({
        template: deployments({ volumes: [{ name: 'data', emptyDir: {} }] }),
        tweaks: [
          patching(
            ['east'],
            [
              'replace',
              '/spec/template/spec/volumes/0',
              { name: 'data', hostPath: { path: '/data' } },
            ],
          ),
        ],
      }),
      'error patch-merged-by-release',
    ],
    [
      'a probe whose only action the release drops',
      alphaSet(
        undefined,
        deployments({
          containers: [{ name: 'web', image: 'nginx', readinessProbe: { grpc: { port: 80 } } }],
        }),
      ),
      'error field-dropped-by-release',
    ],
    [
      'nodepools in v1alpha2',
      admin('v1alpha2', { nodepools: ['a', 'b'] }),
      'error field-of-other-api-version',
    ],
    [
      'an overrider with a spec',
      { ...bareOverrider, spec: { subject, entries } },
      'error wrong-nesting',
    ],
    [
      'matchLabels in a nodeSelector',
      withPod({ nodeSelector: { matchLabels: { a: 'b' } } }),
      'error wrong-nesting',
    ],
    [
      'the pool label in a nodeSelector',
      withPod({ nodeSelector: { 'apps.openyurt.io/nodepool': 'east' } }),
      'warning ignored-template-field',
    ],
    [
      'a placeholder in an image',
      tweaked({ containerImages: [{ name: 'web', targetImage: 'web:{{nodepool-name}}' }] }),
      'warning unreplaced-placeholder',
    ],
    [
      'a merge patch that misses its container',
      patchedWith({ name: 'proxy', image: 'mirror.example/nginx:2' }),
      'warning unknown-container',
    ],
    [
      'a container with another number',
      tweaked({ containerImages: [{ name: 'web2', targetImage: 'web:2' }] }),
      'warning unknown-container',
    ],
    [
      "a placeholder in a patch's path",
      betaSet({
        tweaks: [
          patching(['east'], ['add', '/spec/template/metadata/labels/{{nodepool-name}}', 'a']),
        ],
      }),
      'error unreplaced-placeholder',
    ],
    [
      'pools on a daemon',
      { ...daemon(), spec: { ...daemon().spec, nodepoolSelector: undefined, pools: ['east'] } },
      'error unknown-field',
    ],
    [
      'a workload directly under workloadTemplate',
      betaSet({ template: deployments().deploymentTemplate }),
      'error wrong-nesting',
    ],
  ])('and no repair for %s', (_, resource, expected) => {
    expect(verdict(textOf(resource))).toEqual([expected]);
    expect(fixed(textOf(resource))).toBe(textOf(resource));
  });
});

it.each([
  ['an overrider whose set is elsewhere', { ...bareOverrider, subject, entries }],
  ['an empty status', { ...betaSet(), status: {} }],
  ['a merge patch that adds a sidecar', patchedWith({ name: 'logs', image: 'fluent-bit:3' })],
])('accepts %s', (_, resource) => {
  expect(verdict(textOf(resource))).toEqual([]);
});

it('follows the Kubernetes version', () => {
  const nameless = textOf(betaSet({ template: statefulSets({}, { serviceName: undefined }) }));
  expect(verdict(nameless, { openyurt: 'embedded', kubernetes: 32 })).toEqual([
    'warning missing-field',
  ]);
  expect(verdict(nameless, { openyurt: 'embedded', kubernetes: 33 })).toEqual([]);

  const sources = [{ serviceAccountToken: { path: '/token' } }];
  const token = textOf(withPod({ volumes: [{ name: 'token', projected: { sources } }] }));
  expect(verdict(token, { openyurt: 'embedded', kubernetes: 29 })).toEqual([]);
  expect(verdict(token, { openyurt: 'embedded', kubernetes: 30 })).toEqual(['error invalid-path']);
});

it("calls a patch's value a value", () => {
  const set = betaSet({ tweaks: [patching(['east'], ['add', '/spec/replicas', '2'])] });
  expect(check(textOf(set))[0]?.message).toMatch(/^The value must be a whole number/);
});

it('is unsure of a name that differs in its number', () => {
  expect(suggest('edge-2', ['edge-1'])).toEqual({ word: 'edge-1', certain: false });
  expect(suggest('egde-1', ['edge-1'])).toEqual({ word: 'edge-1', certain: true });
});

it('refuses more patches than the limit', () => {
  const patch = { operation: 'add', path: '/spec/replicas', value: 1 };
  const patches = Array.from({ length: limits.patchesPerResource + 1 }, () => patch);
  const { failures } = reportOn(JSON.stringify(tweaked({ patches })));
  expect(failures).toEqual([expect.stringContaining(`limit is ${limits.patchesPerResource}`)]);
});

it('keeps comments and quotes as it adds matchLabels', () => {
  const labels = (margin: string) => `${margin}tier: 'shop' # why\n${margin}site: east\n`;
  const set = (selector: string) =>
    textOf(selecting({ key: 'here' })).replace('    key: here\n', selector);
  expect(fixed(set(labels('    ')))).toBe(set(`    matchLabels:\n${labels('      ')}`));
});

it('repairs a misspelt key whose number is in quotes', () => {
  expect(fixed(textOf(tweaked({ replica: '2' })))).toBe(textOf(tweaked({ replicas: 2 })));
});

it('sees that fields under metadata lack their "spec" line', () => {
  const text = textOf(admin('v1beta1', {})).replace('spec:\n', '');
  expect(verdict(text)).toEqual(['error misplaced-field']);
});

it('keeps a comment in brackets as it adds matchLabels', () => {
  const set = (selector: string) =>
    textOf(selecting({ key: 'here' })).replace('\n    key: here', ` ${selector}`);
  const labels = '{tier: shop, # why\n    site: east}';
  expect(fixed(set(labels))).toBe(set(`{matchLabels: ${labels}}`));
});

it.each(['1.7', 'embedded'])(
  'lets patches fill what they have added or emptied, for %s',
  (openyurt) => {
    const [pod, web] = ['/spec/template/spec', '/spec/template/spec/containers/0'];
    const tweak = patching(
      ['east'],
      ['add', `${pod}/containers/-`, { name: 'log', image: 'log:1', env: [] }],
      ['add', `${pod}/containers/1/env/-`, { name: 'A' }],
      ['add', `${web}/args`, ['a']],
      ['remove', `${web}/args/0`],
      ['add', `${web}/args/-`, 'b'],
    );
    expect(verdict(textOf(betaSet({ tweaks: [tweak] })), { openyurt })).toEqual([]);
  },
);

it('makes neither of two repairs that undo each other', () => {
  const swap = (text: string) => {
    const edits = [{ start: 0, end: 1, text: text === 'a' ? 'b' : 'a' }];
    return [{ severity: 'error', fix: { title: 'Swap', edits } }];
  };
  expect(fixText('a', swap)).toEqual({ text: 'a', repaired: [] });
});

it('repairs a list whose dashes are all typographic, as one mistake', () => {
  const set = (dash: string) =>
    textOf(betaSet()).replace(
      / {2}pools:\n( +- .*\n)+/,
      `  pools:\n    ${dash} a\n    ${dash} b\n`,
    );
  expect(verdict(set('–'))).toEqual(['error pasted-character']);
  expect(check(set('–'))[0]?.fix?.edits).toHaveLength(2);
  expect(fixed(set('–'))).toBe(set('-'));
});

it('finds other faults beside a misplaced field, but none that come from it', () => {
  const port = { name: 'web', ports: [{ containerPort: 80800 }] };
  const inContainer = { containers: [{ ...port, nodeSelector: { a: 'b' }, image: 'nginx:1' }] };
  for (const pod of [inContainer, { containers: [port], hostname: 'web', image: 'nginx:1' }]) {
    expect(verdict(textOf(withPod(pod))).sort()).toEqual([
      'error misplaced-field',
      'error out-of-range',
    ]);
  }
});
