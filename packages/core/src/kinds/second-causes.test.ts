import { expect, it } from 'vitest';
import { filesOf, readRuleFixtures } from '../../../../scripts/rule-fixtures.js';
import { parseOpenYurtVersion } from '../schema/index.js';
import { check, type CheckOptions } from '../testing/index.js';

/** The lines in other documents that the findings of a rule name. */
function otherCauses(rule: string, text: string, options: CheckOptions = {}): string[] {
  const lines = text.split('\n');
  const documentAt = (line: number) => lines.slice(0, line).filter((one) => one === '---').length;
  const found = check(text, options).filter((one) => one.rule === rule);
  expect(found).not.toEqual([]);
  return found.flatMap(({ line, related = [] }) =>
    related
      .filter((other) => documentAt(other.line) !== documentAt(line))
      .map((other) => lines[other.line - 1]!.trim()),
  );
}

/** In their examples, the second document has no part in the fault. */
const ofOneCause = [
  ...['changed-by-migration', 'ignored-text', 'missing-separator', 'missing-subject'],
  ...['not-run-by-embedded', 'stored-object-invalid', 'version-not-in-kubernetes'],
  ...['selector-matches-no-pool', 'unknown-device-reference'],
];
const examples = Object.entries(readRuleFixtures()).filter(
  ([rule, { wrong, server }]) =>
    wrong.includes('\n---\n') && filesOf(wrong).size === 0 && !server && !ofOneCause.includes(rule),
);

it.each(examples)('%s names its other cause', (rule, { wrong, openyurt = 'auto' }) => {
  expect(otherCauses(rule, wrong, { openyurt: parseOpenYurtVersion(openyurt) })).not.toEqual([]);
});

it.each([
  [
    'selector-matches-no-pool',
    'nodepool.openyurt.io/type: Edge',
    'tier: stoer',
    'metadata: {name: east, labels: {tier: store}}',
  ],
  ['unknown-device-reference', 'thermostat', 'thermomter', 'name: thermometer'],
])('%s names what a slip has missed', (rule, wrong, slip, line) => {
  const example = readRuleFixtures()[rule]!.wrong;
  const text = example
    .replace('{name: east}', '{name: east, labels: {tier: store}}')
    .replace(wrong, slip);
  expect(otherCauses(rule, text)).toEqual([line]);
});

it.each([
  ['pod-security-violation', /pod-security.kubernetes.io\/enforce/],
  ['outside-limit-range', /max/],
])('%s names the line that sets the limit', (rule, line) => {
  expect(otherCauses(rule, readRuleFixtures()[rule]!.wrong)).toEqual([expect.stringMatching(line)]);
});

const set = `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata:
  name: checkout
spec:
  selector: { matchLabels: { app: web } }
  topology:
    pools:
      - name: porto
        nodeSelectorTerm:
          matchExpressions: [{ key: apps.openyurt.io/nodepool, operator: In, values: [porto] }]
  workloadTemplate:
    deploymentTemplate:
      metadata: { labels: { app: web } }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers:
              - name: web
                image: web:1
                resources:
                  requests: { memory: 64Mi }
                  limits: { memory: 128Mi }`;

const resources = '/spec/template/spec/containers/0/resources';
const patch = (path: string, value: string) =>
  `pools: [porto], patches: [{ operation: replace, path: ${path}, value: ${value} }]`;

it.each([
  ['pool-not-selected', 'pools: [lyon], items: [{ replicas: 1 }]', 'name: checkout'],
  [
    'unknown-container',
    'pools: [porto], items: [{ image: { containerName: db, imageClaim: "db:1" } }]',
    'containers:',
  ],
  ['patch-does-not-apply', patch('/spec/template/spec/volumes/3', '{}'), 'deploymentTemplate:'],
  ['request-above-limit', patch(`${resources}/limits/memory`, '1Mi'), 'requests: { memory: 64Mi }'],
  [
    'request-above-limit',
    patch(`${resources}/requests/memory`, '1Gi'),
    'limits: { memory: 128Mi }',
  ],
  ['missing-subject', 'pools: [porto], items: [{ replicas: 1 }]', 'name: checkout'],
])("an overrider's %s names the line of its subject", (rule, entry, line) => {
  const overrider = (name: string) => `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppOverrider
metadata: { name: sites }
subject: { apiVersion: apps.openyurt.io/v1alpha1, kind: YurtAppSet, name: ${name} }
entries: [{ ${entry} }]`;
  const isMissing = rule === 'missing-subject';
  const text = `${set}\n---\n${overrider(isMissing ? 'chekout' : 'checkout')}\n`;
  expect(otherCauses(rule, text, { openyurt: 'embedded' })).toEqual([line]);
});
