import { describe, expect, it } from 'vitest';
import { check, problems, resourcesOf, scopeOf } from '../../../testing/index.js';
import { render } from '../../render.js';

const pools = ['north', 'south', 'zone-a']
  .map(
    (region) =>
      `{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: ${region}, labels: {region: ${region}, store-id: s1}}}`,
  )
  .join('\n---\n');

function set({ selector = '{}', pod = '', value = 'a', patches = '' }): string {
  return `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: web}
spec:
  nodepoolSelector: ${selector}
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: nginx, env: [{name: A, value: '${value}'}]}]
              ${pod}
    ${patches && `workloadTweaks: [{nodepoolSelector: {}, tweaks: {patches: [${patches}]}}]`}
---
${pools}`;
}

describe('a selector that matches some pools', () => {
  const withExpression = (expression: string) =>
    set({ selector: `{matchExpressions: [{${expression}}]}` });

  it.each([
    ['key: region, operator: In, values: [north, suoth]', /"region=suoth".*selects.*"south"\?/],
    ['key: region, operator: NotIn, values: [South]', /excludes no pool.*"south"\?/],
    ['key: regoin, operator: DoesNotExist', /"regoin".*"region"\?/],
  ])('has a slip in %s', (expression, message) => {
    expect(check(withExpression(expression))).toMatchObject([
      { line: 5, rule: 'selector-near-miss', message: expect.stringMatching(message) },
    ]);
  });

  it.each(['[north, east]', '[north, zone-b]', '[south, youth]', '[north, south2]'])(
    'may list values that no pool has yet: %s',
    (values) => {
      expect(problems(withExpression(`key: region, operator: In, values: ${values}`))).toEqual([]);
    },
  );
});

it.each([
  ['region: suoth', 'Did you mean "region: south"?'],
  ['regoin: south', 'Did you mean "region: south"?'],
  ['region: zone-b', 'Correct it'],
])('a selector that matches no pool, with %s, is told: %s', (label, advice) => {
  expect(check(set({ selector: `{matchLabels: {${label}}}` }))).toMatchObject([
    { rule: 'selector-matches-no-pool', message: expect.stringContaining(advice) },
  ]);
});

describe('a name in braces', () => {
  const inPatch = (value: string) =>
    set({
      patches: `{operation: replace, path: /spec/template/spec/containers/0/env/0/value, value: '${value}'}`,
    });

  it.each(['{{shop}}', '{{nodepool-name}}-{{nodepool:store-id}}', '{{ nodepool.labels.a }}'])(
    'is reported in a patch: %s',
    (value) => expect(problems(inPatch(value))).toEqual(['16 warning unreplaced-placeholder']),
  );

  it.each(['{{ .Values.a }}', '{{ version }}', '{{range .a}}{{name}}{{end}}', '{{nodepool-name}}'])(
    'may be meant for another tool: %s',
    (value) => expect(problems(inPatch(value))).toEqual([]),
  );

  it('is reported in the template only if it names a label of the pools', () => {
    expect(problems(set({ value: '{{store-id}}' }))).toEqual(['14 warning unreplaced-placeholder']);
    expect(problems(set({ value: '{{instance}}' }))).toEqual([]);
  });
});

describe('a Kubernetes that is newer than we know', () => {
  const newer = { kubernetes: 99, openyurt: 'embedded' } as const;

  it('makes an unknown field a warning, and renders it', () => {
    const patches = '{operation: add, path: /spec/template/spec/wakeOnLan, value: true}';
    const yaml = set({ pod: 'hibernation: Allowed', patches });
    expect(problems(yaml, newer)).toEqual([
      '15 warning newer-kubernetes',
      '16 warning newer-kubernetes',
    ]);
    const target = { ...newer, keepsUnknownFields: true };
    const { objects } = render(resourcesOf(yaml, newer)[0]!, scopeOf(yaml, newer), target);
    expect(objects[0]?.object).toMatchObject({
      spec: { template: { spec: { hibernation: 'Allowed', wakeOnLan: true } } },
    });
  });

  it('still refuses a slip', () => {
    const patches = '{operation: add, path: /spec/template/spec/hostNetwrk, value: true}';
    expect(problems(set({ pod: 'hostNetwrk: true', patches }), newer)).toEqual([
      '15 error unknown-field',
      '16 error invalid-patch-path',
    ]);
  });
});

it.each([
  ['9223372036854775807', []],
  ['0x7FFFFFFFFFFFFFFF', []],
  ['9223372036854775808', ['15 error number-out-of-bounds']],
  ['9.223372036854775807e18', ['15 error number-out-of-bounds']],
  ['1e19', ['15 error number-out-of-bounds']],
])('tells whether %s fits in 64 bits', (number, expected) => {
  expect(problems(set({ pod: `terminationGracePeriodSeconds: ${number}` }))).toEqual(expected);
  for (const [path, value] of [
    ['terminationGracePeriodSeconds', number],
    ['tolerations', `[{operator: Exists, effect: NoExecute, tolerationSeconds: ${number}}]`],
  ]) {
    const patches = `{operation: add, path: /spec/template/spec/${path}, value: ${value}}`;
    expect(problems(set({ patches }))).toEqual(expected.map((one) => one.replace('15', '16')));
  }
});
