import { expect, test } from 'vitest';
import { diffResources } from '../../../diff/index.js';
import { check, fixed, problems, resourcesOf } from '../../../testing/index.js';
import { createScope, render } from '../../index.js';

const ours = { openyurt: 'embedded' };
const target = { ...ours, kubernetes: 34 };
const pool = (name, metadata) =>
  `---\n{apiVersion: apps.openyurt.io/v1beta2, kind: NodePool, metadata: {name: ${name}, ${metadata}}}\n`;
const set = (
  value,
  path = '/spec/template/metadata/annotations',
) => `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: web}
spec:
  pools: [a, b]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: web, image: nginx}]}
    workloadTweaks:
      - nodepoolSelector: {}
        tweaks:
          patches:
            - operation: add
              path: ${path}
              value: ${value}
`;
const inLabel = set('"{{nodepool-annotation:city}}"', '/spec/template/metadata/labels/city');
const scopeOf = (text) => createScope(resourcesOf(text).map((resource) => ({ resource, target })));
const rendered = (text) => render(resourcesOf(text)[0], scopeOf(text), target);

test('each pool gets its own values, in keys too, and no value is filled in again', () => {
  const text =
    set('{"id-{{nodepool-label:x.io/id}}": "{{nodepool-name}} {{nodepool-annotation:note}}"}') +
    pool('a', 'labels: {x.io/id: "007"}, annotations: {note: "$& {{nodepool-name}}"}') +
    pool('b', 'labels: {x.io/id: "8"}, annotations: {note: ""}');
  expect(problems(text, ours)).toEqual([]);
  expect(
    rendered(text).objects.map(({ object }) => object.spec.template.metadata.annotations),
  ).toEqual([{ 'id-007': 'a $& {{nodepool-name}}' }, { 'id-8': 'b ' }]);
});

test('a pool that lacks the key is held back alone', () => {
  const text = inLabel + pool('a', 'annotations: {city: Ulm}') + pool('b', 'labels: {city: Ulm}');
  expect(rendered(text)).toMatchObject({
    objects: [{ pool: 'a' }],
    problems: [{ pool: 'b', rule: 'missing-pool-value' }],
  });
  expect(check(text, ours)).toMatchObject([
    { line: 20, message: expect.stringMatching(/^In pool "b"/) },
  ]);
});

test('a key in another case is named, as a spreadsheet gives it', () => {
  const pools = ['a', 'b'].map((name) => pool(name, 'annotations: {City: Ulm}'));
  const [{ message }] = check(inLabel + pools.join(''), ours);
  expect(message).toContain('Did you mean "City"?');
});

test("each pool's value is judged where it lands, once its NodePool is known", () => {
  expect(problems(inLabel, ours)).toEqual([]);
  const text =
    inLabel + pool('a', 'annotations: {city: Ulm}') + pool('b', 'annotations: {city: Le Mans}');
  expect(check(text, ours)).toMatchObject([
    { line: 20, severity: 'error', message: expect.stringMatching(/^In pool "b".*Le Mans/) },
  ]);
});

test('a changed value restarts that pool alone', () => {
  const [before, after] = ['Ulm', 'Rom'].map((city) =>
    scopeOf(
      inLabel + pool('a', 'annotations: {city: Ulm}') + pool('b', `annotations: {city: ${city}}`),
    ),
  );
  expect(diffResources(before, after)[0].pools.map(({ change }) => change)).toEqual([
    'none',
    'restart',
  ]);
});

test.each(['{{ nodepool-label:id }}', '{{nodepool-label: id}}', '{{nodepool.labels.id}}'])(
  '%s is told from the real one',
  (slip) => {
    expect(check(set(`{id: "${slip}"}`), ours)).toMatchObject([
      {
        rule: 'unreplaced-placeholder',
        message: expect.stringContaining('Write "{{nodepool-label:id}}"'),
      },
    ]);
  },
);

test('one outside a patch is reported, and one without quotes gets them', () => {
  const inTemplate = set('{}').replace(
    'image: nginx',
    'image: nginx, args: ["{{nodepool-label:id}}"]',
  );
  expect(problems(inTemplate, ours)).toEqual(['13 warning unreplaced-placeholder']);
  expect(fixed(inLabel.replaceAll('"', ''), ours)).toBe(inLabel);
});
