import { analyseFile, locationOf, scopeEntries } from '@yurt-toolkit/core/engine';
import { createScope, isRenderable } from '@yurt-toolkit/core/kinds';
import { defaultSettings } from '@yurt-toolkit/core/model';
import { expect, test } from 'vitest';
import type { FleetTable } from '../../protocol/index.js';
import { type Subject, tableOf } from './table.js';

const pools = (amount: number) =>
  Array.from(
    { length: amount },
    (_, n) => `apiVersion: apps.openyurt.io/v1beta2
kind: NodePool
metadata: {name: shop-${n}, labels: {site: shop, id: "${n}", size: ${n % 10 ? 'small' : 'large'}}}
spec: {type: Edge}`,
  );

const pod = `spec:
          replicas: 1
          selector: {matchLabels: {app: till}}
          template:
            metadata: {labels: {app: till}}
            spec:
              containers:
                - name: till
                  image: till:1
                  env: [{name: MODE, value: plain}]`;

const set = (...tweaks: string[]) => `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: till}
spec:
  nodepoolSelector: {matchLabels: {site: shop}}
  workload:
    workloadTemplate:
      deploymentTemplate:
        ${pod}
    workloadTweaks: ${tweaks.map((tweak) => `\n      - ${tweak}`).join('') || '[]'}`;

const large = '{nodepoolSelector: {matchLabels: {size: large}}, tweaks: {replicas: 3}}';
const patch = (
  path: string,
  value: string,
  pools = 'nodepoolSelector: {matchLabels: {site: shop}}',
) =>
  `{${pools}, tweaks: {patches: [{operation: add, path: /spec/template/spec/${path}, value: ${value}}]}}`;

function subjectOf(documents: string[], openyurt = 'embedded'): Subject {
  const text = documents.join('\n---\n');
  const analysed = analyseFile('all.yaml', text, { ...defaultSettings, openyurt }).documents;
  const entries = analysed.flatMap(scopeEntries);
  return {
    ...entries.find(({ resource }) => isRenderable(resource)),
    scope: createScope(entries),
    // The line itself stands for the file, so that a test can read where a click leads.
    locate(place, path) {
      const { line } = locationOf(place, path);
      return { uri: text.split('\n')[line - 1]!.trim(), line, character: 0 };
    },
  };
}

const table = (now: string[], before?: string[], openyurt?: string) =>
  tableOf(subjectOf(now, openyurt), before && subjectOf(before, openyurt));

const lines = ({ columns, rows }: FleetTable) => [
  columns.map(({ title }) => title).join(' | '),
  ...rows.map(({ pools, stage, change, cells, problem }) =>
    [
      pools.length > 1 ? pools.length : pools[0],
      stage?.text,
      change,
      problem?.text,
      ...cells.map(({ text = '-', was }) => (was ? `${was.text ?? '-'} > ${text}` : text)),
    ]
      .filter(Boolean)
      .join(' | '),
  ),
];

test('200 pools that render alike are one row, with no column for their names', () => {
  expect(lines(table([set(), ...pools(200)]))).toEqual(['', '200']);
});

test('a column for each value that differs, which leads to the line that set it', () => {
  const canary =
    '{pools: [shop-7], tweaks: {containerImages: [{name: till, targetImage: "till:2"}]}}';
  const shown = table([set(large, canary), ...pools(200)]);
  expect(lines(shown)).toEqual([
    'image | replicas',
    '179 | till:1 | 1',
    '20 | till:1 | 3',
    'shop-7 | till:2 | 1',
  ]);
  const origins = shown.rows[1]!.cells.map(({ isTweaked, sources }) => [
    isTweaked,
    sources[0]!.uri,
  ]);
  expect(origins).toEqual([
    [false, 'image: till:1'],
    [true, `- ${large}`],
  ]);
});

test('pools that get one value from two tweaks share a row, which leads to both', () => {
  const { rows } = table([set(large, '{pools: [shop-1], tweaks: {replicas: 3}}'), ...pools(5)]);
  expect(rows[1]!.cells[0]!.sources.map(({ pools }) => pools)).toEqual([['shop-0'], ['shop-1']]);
});

test('values that are filled in for each site split no row', () => {
  const shown = table([
    set(
      patch('containers/0/env/-', '{name: SHOP, value: "at {{nodepool-name}}"}'),
      patch('containers/0/env/-', '{name: ID, value: "{{nodepool-label:id}}"}'),
    ),
    ...pools(200),
  ]);
  expect(lines(shown)).toEqual([
    'env SHOP | env ID',
    '200 | at {{nodepool-name}} | {{nodepool-label:id}}',
  ]);
  expect(shown.rows[0]!.cells[1]!.examples).toContain('shop-1: 1');
});

test('a container that one pool gets in front is one column, and moves no other', () => {
  const sidecar = patch(
    'containers/0',
    '{name: vpn, image: "vpn:1", tty: true}',
    'pools: [shop-1]',
  );
  expect(lines(table([set(sidecar), ...pools(3)]))).toEqual([
    'containers[vpn]',
    '2 | -',
    'shop-1 | {name: vpn, image: vpn:1, tty: true}',
  ]);
});

test('marks what restarts, scales, comes and goes since the old version', () => {
  const edited = set(large.replace('3', '4'), patch('hostNetwork', 'true', 'pools: [shop-1]'));
  const shown = table([edited, ...pools(5).toSpliced(3, 1)], [set(large), ...pools(4)]);
  expect(lines(shown)).toEqual([
    'replicas | hostNetwork',
    'shop-0 | scale | 3 > 4 | -',
    'shop-1 | restart | 1 | - > true',
    'shop-2 | 1 | -',
    'shop-3 | delete',
    'shop-4 | create | 1 | -',
  ]);
  expect(shown.comparison).toBe('1 pool is created, 1 is removed, 1 restarts, 1 scales.');
});

test("under OpenYurt's manager, a tweak for some pools restarts all, and says why", () => {
  const shown = table([set(large), ...pools(20)], [set(), ...pools(20)], '1.7');
  expect(lines(shown)).toEqual(['replicas', '18 | restart | 1', '2 | restart | 1 > 3']);
  expect(shown.rows[0]!.note).toContain('new revision label');
});

test('rows are in the order of the stages', () => {
  const staged = set().replace(
    '{name: till}',
    '{name: till, annotations: {yurt-toolkit/rollout-plan: p}}',
  );
  const plan = `apiVersion: rollouts.yurt-toolkit/v1alpha1
kind: RolloutPlan
metadata: {name: p}
spec:
  stages:
    - {name: canary, pools: [shop-9]}`;
  const shown = table([staged, plan, ...pools(10)]);
  expect(lines(shown)).toEqual(['', 'shop-9 | canary', '9 | (others)']);
  expect(shown.rows[0]!.stage!.sources[0]!.uri).toContain('name: canary');
  expect(table([staged, ...pools(2)]).notes.join()).toContain('"p" is not beside it');
});

test('a pool that cannot be rendered has its cause in place of values', () => {
  const broken = patch('containers/4/tty', 'true', 'pools: [shop-1]');
  const { rows } = table([set(broken), ...pools(3)]);
  expect(rows.map(({ problem }) => problem?.sources[0]!.uri)).toEqual([undefined, `- ${broken}`]);
});

test('the pools of a v1alpha1 set are alike, though each has a node term of its own', () => {
  const entry = (name: string, replicas: number) =>
    `{name: ${name}, replicas: ${replicas}, nodeSelectorTerm: {matchExpressions: [{key: apps.openyurt.io/nodepool, operator: In, values: [${name}]}]}}`;
  const old = `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
metadata: {name: till}
spec:
  selector: {matchLabels: {app: till}}
  topology: {pools: [${entry('a', 1)}, ${entry('b', 1)}, ${entry('c', 2)}]}
  workloadTemplate:
    deploymentTemplate:
        ${pod}`;
  expect(lines(table([old]))).toEqual(['replicas', '2 | 1', 'c | 2']);
});
