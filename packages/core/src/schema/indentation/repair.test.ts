import { describe, expect, test } from 'vitest';
import { check, fixed, problems } from '../../testing/index.js';
import { repairIndentation } from './repair.js';
import { manifests } from './testing/manifests.js';

const pad = (columns: number) => ' '.repeat(columns);

/** A static set whose pod spec is given, starting on line 9. */
function withPodSpec(podSpec: string): string {
  return `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtStaticSet
metadata:
  name: agent
spec:
  staticPodManifest: agent
  template:
    spec:
${podSpec.replace(/^(?=.)/gm, pad(6))}
`;
}

/** The lines given follow the container's image, starting on line 12. */
function withContainer(lines: string): string {
  return withPodSpec(`containers:\n- name: agent\n  image: busybox:1.37\n${lines}`);
}

function appSetWith(from: string, to: string): string {
  expect(manifests.appSet).toContain(from);
  return manifests.appSet.replace(from, to);
}

describe('a block that is too shallow', () => {
  const right = manifests.olderAppSet;
  const wrong = right.replace(
    `${pad(10)}matchLabels:\n${pad(12)}app: tide-store\n${pad(8)}serviceName`,
    `${pad(8)}matchLabels:\n${pad(10)}app: tide-store\n${pad(8)}serviceName`,
  );

  test('gives one finding, on its key, that names its parent', () => {
    expect(check(wrong, { openyurt: '1.4' }).filter((it) => it.severity === 'error')).toMatchObject(
      [
        {
          rule: 'wrong-indentation',
          line: 16,
          column: 9,
          endLine: 16,
          endColumn: 20,
          message:
            '"matchLabels" should be indented under "selector". Move it and the lines that go with it 2 spaces to the right.',
        },
      ],
    );
  });

  test('is repaired without touching the key after it', () => {
    expect(repairIndentation(wrong)?.text).toBe(right);
  });

  test('maps offsets back to the text as written', () => {
    const { originalOffset } = repairIndentation(wrong)!;
    for (const word of ['kind', 'tide-store\n        serviceName', 'topology']) {
      expect(originalOffset(right.indexOf(word))).toBe(wrong.indexOf(word));
    }
  });
});

test.each([
  [
    'a comment within the block',
    '  resources:\n  limits:\n    # Measured.\n    cpu: 1',
    '  resources:\n    limits:\n      # Measured.\n      cpu: 1',
    '13 error wrong-indentation',
  ],
  [
    'a dash on every key of a map',
    'nodeSelector:\n  - disk: ssd\n  - site: east',
    'nodeSelector:\n  disk: ssd\n  site: east',
    '13 error extra-dash',
  ],
  [
    'words without dashes within a list',
    '  args:\n  - serve\n  now\n  --quiet\n  - here',
    '  args:\n  - serve\n  - now\n  - --quiet\n  - here',
    '14 error missing-dash',
  ],
  [
    'a dash without its space',
    '  env:\n  -name: MODE\n   value: fast',
    '  env:\n  - name: MODE\n    value: fast',
    '13 error missing-dash',
  ],
  [
    'a repeated key for want of a dash',
    '  env:\n  - name: A\n    value: a\n    name: B\n    value: b',
    '  env:\n  - name: A\n    value: a\n  - name: B\n    value: b',
    '15 warning missing-dash',
  ],
  [
    'an item folded into the one above',
    '  args:\n  - serve\n    - now',
    '  args:\n  - serve\n  - now',
    '14 warning wrong-indentation',
  ],
  [
    'a field swallowed by a map of labels',
    'nodeSelector:\n  disk: ssd\n  hostNetwork: true',
    'nodeSelector:\n  disk: ssd\nhostNetwork: true',
    '14 error wrong-indentation',
  ],
])('repairs %s', (_, wrong, right, finding) => {
  // An error elsewhere makes sure that even a text which reads well is looked at.
  const [text, expected] = [wrong, right].map((lines) => `${withContainer(lines)}bogus: 1\n`);
  expect(problems(text!).slice(0, -1)).toEqual([finding]);
  expect(fixed(text!)).toBe(expected);
});

test('frees a key that a block scalar has swallowed', () => {
  const podSpec = (indent: number) =>
    withPodSpec(`containers:\n- name: a\n  args:\n  - |\n    echo hi\n${pad(indent)}image: b:1`);
  expect(problems(podSpec(4))).toEqual(['14 error wrong-indentation']);
  expect(fixed(podSpec(4))).toBe(podSpec(2));
});

test('reports a typo within a mis-indented block too, at its own column', () => {
  const text = withContainer('  readinessProbe:\n  httpGet:\n    prot: 80');
  expect(check(text).map(({ line, column, rule }) => [line, column, rule])).toEqual([
    [13, 9, 'wrong-indentation'],
    [14, 11, 'unknown-field'],
  ]);
});

test.each([
  ['an item', '  res', 12],
  ['a map', 'nodeSelector:\n  disk: ssd\n  site east', 14],
  ['a nested item', '  env:\n  - name: A\n    value:a', 14],
])('a key with no colon at the end of %s is not joined to the value above', (_, lines, line) => {
  const text = withContainer(lines);
  expect(problems(text)).toEqual([`${line} error yaml-syntax`]);
  expect(repairIndentation(text)).toBeUndefined();
});

test('offers no fix where a key fits two levels', () => {
  const [finding, ...others] = check(withContainer('     securityContext:\n       runAsUser: 1'));
  expect(others).toEqual([]);
  expect(finding?.message).toContain('could belong in an item of "containers" or under "spec"');
  expect(finding?.fix).toBeUndefined();
});

test.each([
  ...Object.entries(manifests),
  ['a typo after a map', appSetWith('  tier: edge\n', '  tier: edge\n  anotations: {}\n')],
  ['a typo after an empty map', appSetWith('  namespace:', '  annotations:\n  namspace:')],
  ['an invented field after a map', withContainer('nodeSelector:\n  a: b\nfastStart: eager')],
  ['a field that lacks its parent', withContainer('  livenessProbe:\n    command: [check]')],
  ['a key that is simply repeated', withContainer('  image: busybox:1.36')],
  ['an unquoted label', appSetWith('tier: edge', 'generation: 2')],
  ['labels in the style of env', withContainer('nodeSelector:\n- name: disk\n  value: ssd')],
  [
    'a container whose only name is that of its port',
    withPodSpec('containers:\n- image: a\n  ports:\n  - containerPort: 80\n    name: http'),
  ],
  ['YAML within a block scalar', withContainer('  args:\n  - |\n    image: a\n      name: b')],
  ['an unclosed quote', withContainer('    args: ["a]')],
  ['another kind', 'apiVersion: v1\nkind: Pod\nmetadata:\nname: apps.openyurt.io/a\n'],
])('leaves alone %s', (_, text) => {
  expect(repairIndentation(text)).toBeUndefined();
});
