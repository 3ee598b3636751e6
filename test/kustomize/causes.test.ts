// Each failure of kustomize is shown at the entry that causes it, and not in kustomize's words.
import { expect, it } from 'vitest';
import { appSet, lacksKustomize, patchHead, TestRepository } from './repository.js';

const set = appSet('porto', 'checkout');
const targeted = 'patches: [{ path: p.yaml, target: { kind: YurtAppSet } }]';
const sound = '- { op: test, path: /kind, value: YurtAppSet }\n';
const replacement = (source: string, field: string) =>
  `replacements:\n  - source: { ${source}\n    targets:\n      - select: { kind: YurtAppSet }\n        fieldPaths:\n          - ${field}`;

/** Words of the message, the rest of the kustomization, and p.yaml. `# <-` marks the place. */
const cases: [string, string, string?][] = [
  ['no such kind', 'kind: Kustomisation # <-'],
  ['no such version', 'apiVersion: kustomize.config.k8s.io/v1 # <-'],
  ['takes no list', 'commonLabels: [a] # <-'],
  ['in quotes', 'commonLabels:\n  a: b\n  version: 1 # <-'],
  ['no Deployment', 'replicas:\n  - { name: checkout, count: 2 } # <-'],
  ['exactly one of them', 'patches:\n  - { target: { kind: YurtAppSet } } # <-'],
  ['is no patch', "patches:\n  - target: {}\n    patch: 'spec: { a: 1 }' # <-"],
  ['"target"', 'patches: [{ path: p.yaml }]', '- { op: remove, path: /spec } # <-'],
  ['as JSON', targeted, '[{ op: remove, path: /spec }] # <-'],
  ['no such operation', targeted, `${sound}- { op: set, path: /spec/a, value: 1 } # <-`],
  ['no JSON pointer', targeted, `${sound}- { op: replace, path: spec.pools, value: [] } # <-`],
  ['no such path', targeted, `${sound}- { op: add, path: /spec/pools/4, value: a } # <-`],
  ['no such path', targeted, `${sound}- { op: move, from: /spec/a, path: /spec/b } # <-`],
  ['no such value', targeted, `${patchHead}spec: { $patch: wipe } # <-`],
  ['regular expression', 'patches:\n  - path: p.yaml\n    target: { name: "*out" } # <-', sound],
  ['selector', 'patches:\n  - path: p.yaml\n    target: { labelSelector: a b } # <-', sound],
  ['exactly one object', replacement('kind: ConfigMap, name: c } # <-', 'spec.pools.0')],
  ['source has no', replacement('kind: YurtAppSet, fieldPath: a } # <-', 'spec.pools.0')],
  ['target has no', replacement('kind: YurtAppSet }', 'spec.a.b # <-')],
  ['no key', 'secretGenerator:\n  - name: s\n    literals:\n      - hunter2 # <-'],
  ['key=value', 'configMapGenerator:\n  - name: c\n    literals:\n      - a: b # <-'],
  ['behavior: merge', 'configMapGenerator:\n  - { name: c }\n  - { name: c } # <-'],
  ['does not exist', 'configurations:\n  - absent.yaml # <-'],
  ["component's folder", 'components:\n  - p.yaml # <-', sound],
  [
    'Rename or remove',
    '  - p.yaml\nnamespace: a',
    set.replace('checkout', '$& # <-\n  namespace: b'),
  ],
  [
    'no number as a key',
    '  - p.yaml',
    'apiVersion: v1\nkind: Secret\nmetadata: { name: s }\nstringData:\n  1: hunter2 # <-',
  ],
];

it.skipIf(lacksKustomize())('a build that fails is shown at its cause, in our words', async () => {
  const files = cases.flatMap(([words, more, other], index) =>
    Object.entries({
      'kustomization.yaml': `resources:\n  - set.yaml\n${more}\n`,
      'set.yaml': set,
      ...(other && { 'p.yaml': other }),
    }).map(([name, text]) => ({ file: `${100 + index}/${name}`, text, words })),
  );
  const texts = Object.fromEntries(files.map(({ file, text }) => [file, text]));
  const found = await new TestRepository(texts).findings();
  expect(found.map(({ file, line, message }) => ({ file, line, message }))).toEqual(
    files
      .filter(({ text }) => text.includes('# <-'))
      .map(({ file, text, words }) => ({
        file,
        line: text.slice(0, text.indexOf('# <-')).split('\n').length,
        message: expect.stringContaining(words),
      })),
  );
  expect(JSON.stringify(found), "a Secret's value").not.toContain('hunter2');
});
