import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { projectRoot } from '../harness/plugin.js';
import { Editor } from './editor.js';
import { appSet, editorWith } from './fixtures.js';

// The examples have the pools hamburg, lyon and central.
const folder = join(projectRoot, 'examples');
const name = 'draft.yaml';
let rich: Editor;
let plain: Editor;

beforeAll(async () => {
  rich = await new Editor(folder).initialize();
  plain = await new Editor(folder).initialize({ capabilities: {} });
  await Promise.all([rich.indexed(), plain.indexed()]);
});
afterAll(() => Promise.all([rich.stop(), plain.stop()]));

async function itemsAt(marked: string, editor = rich, context?: object) {
  const position = await editor.point(name, marked);
  return (await editor.ask('completion', name, { position, context })).items;
}

async function labelsAt(marked: string, editor = rich, context?: object): Promise<string[]> {
  return (await itemsAt(marked, editor, context)).map(({ label }) => label);
}

/** Accepts an item as an editor does, and marks where the cursor ends up. */
async function accept(marked: string, label: string, editor: Editor): Promise<string> {
  const items = await itemsAt(marked, editor);
  expect(items.map((item) => item.label)).toContain(label);
  const { textEdit, insertTextFormat } = items.find((item) => item.label === label);
  const margin = /^ */.exec(marked.split('\n')[textEdit.range.start.line]!)![0];
  const newText =
    insertTextFormat === 2
      ? textEdit.newText.replaceAll('\n', `\n${margin}`).replace('$0', '|').replaceAll('\\}', '}')
      : `${textEdit.newText}|`;
  return editor.edited(name, [{ ...textEdit, newText }]);
}

const indented = (depth: number) => (lines: string) => lines.replaceAll(/^/gm, ' '.repeat(depth));
const inPod = (lines: string) => appSet('pools: [lyon]', indented(14)(lines));
const inTweak = (lines: string) =>
  appSet('pools: [lyon]', `    workloadTweaks:\n${indented(6)(lines)}\n`);
const inPatch = (lines: string) => inTweak(`- tweaks:\n    patches:\n${indented(6)(lines)}`);
const inSet = (lines: string) => appSet(indented(2)(lines).slice(2));
const head = (kind: string, apiVersion: string) => (lines: string) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\n${lines}`;
const inPool = head('NodePool', 'apps.openyurt.io/v1beta2');
const inAdmin = head('PlatformAdmin', 'iot.openyurt.io/v1beta1');
const asIs = (text: string) => text;
const asJson = (rest: string) =>
  `{"apiVersion": "apps.openyurt.io/v1beta2", "kind": "NodePool", ${rest}}`;

describe('inserted text', () => {
  test.each([
    ['a key on a blank line', inPod, '    |', 'workingDir', '    workingDir: |'],
    ['an unfinished key', inPod, '    wor|', 'workingDir', '    workingDir: |'],
    ['a map', inPod, '    res|', 'resources', '    resources:\n      |'],
    ['a list', inPod, '    po|', 'ports', '    ports:\n      - |'],
    ['a key that has its colon', inPod, '    wo|rk: /a', 'workingDir', '    workingDir|: /a'],
    ['after a dash', inPod, '  - |', 'name', '  - name: |'],
    ['straight after a dash', inPod, '  -|', 'name', '  - name: |'],
    ['a map after a dash', inPod, '  - |', 'resources', '  - resources:\n      |'],
    ['where the next item starts', inPod, '  |', 'name', '  - name: |'],
    ['the first item', inPod, 'volumes:\n  |', 'name', 'volumes:\n  - name: |'],
    [
      'an item below its key',
      inPod,
      'volumes:\n- name: a\n|',
      '- name',
      'volumes:\n- name: a\n- name: |',
    ],
    [
      'a key after such a list',
      inPod,
      'volumes:\n- name: a\n|',
      'hostIPC',
      'volumes:\n- name: a\nhostIPC: |',
    ],
    [
      'a key on the line after',
      inPod,
      '    resources: |',
      'limits',
      '    resources:\n      limits:\n        |',
    ],
    ['an item on the line after', inPod, '    ports:|', 'name', '    ports:\n      - name: |'],
    ['an enum', inPod, '    imagePullPolicy: A|', 'Always', '    imagePullPolicy: Always|'],
    ['straight after a colon', inPod, 'hostIPC:|', 'true', 'hostIPC: true|'],
    ['before a comment', inPod, 'hostIPC: | # why', 'true', 'hostIPC: true| # why'],
    ['in quotes', inPod, 'dnsPolicy: "|"', 'None', 'dnsPolicy: "None|"'],
    ['after an open quote', inPod, "dnsPolicy: 'N|", 'None', "dnsPolicy: 'None'|"],
    [
      'below another unfinished line',
      inPod,
      '    comm\n    wor|',
      'workingDir',
      '    comm\n    workingDir: |',
    ],
    [
      'in braces',
      inPod,
      'volumes: [{name: a, |}]',
      'emptyDir',
      'volumes: [{name: a, emptyDir: {|}}]',
    ],
    ['in brackets', inPod, 'volumes: [|]', 'name', 'volumes: [{name: |}]'],
    ['a pool in brackets', inSet, 'pools: [lyon, |]', 'hamburg', 'pools: [lyon, hamburg|]'],
    ['a pool in an open bracket', inSet, 'pools: [lyon, h|', 'hamburg', 'pools: [lyon, hamburg|'],
    ['a pool after a dash', inSet, 'pools:\n  - |', 'lyon', 'pools:\n  - lyon|'],
    [
      'a pool with no dash yet',
      inSet,
      'pools:\n  - lyon\n  |',
      'central',
      'pools:\n  - lyon\n  - central|',
    ],
    ['a step of a pointer', inPatch, '- path: /spec/te|', 'template', '- path: /spec/template|'],
    [
      'a step in the middle',
      inPatch,
      '- path: /spec/t|x/spec',
      'template',
      '- path: /spec/template|/spec',
    ],
    [
      'lists as the file writes them',
      inPool,
      'metadata:\n  finalizers:\n  - a\nspec:\n  t|',
      'taints',
      'metadata:\n  finalizers:\n  - a\nspec:\n  taints:\n  - |',
    ],
    ['a wider indentation', inPool, 'spec:\n    l|', 'labels', 'spec:\n    labels:\n        |'],
    [
      'CRLF',
      (text) => inPool(text).replaceAll('\n', '\r\n'),
      'spec:\n  l|\n',
      'labels',
      'spec:\n  labels:\n    |\n',
    ],
    ['JSON', asJson, '"spec": {"t|"}', 'type', '"spec": {"type": |}'],
    ['a JSON value', asJson, '"spec": {"type": |}', 'Edge', '"spec": {"type": "Edge"|}'],
    ['an empty document', asIs, 'a: 1\n---\n|', 'kind', 'a: 1\n---\nkind: |'],
  ])('%s', async (_, within, before, label, after) => {
    expect(await accept(within(before), label, rich)).toBe(within(after));
    const withoutSnippets = await accept(within(before), label, plain);
    expect(withoutSnippets.replace('|', '')).toBe(within(after).replace('|', ''));
  });
});

describe('what is offered', () => {
  test('required keys come first, and present ones are left out', async () => {
    expect(await labelsAt(inPatch('- |'))).toEqual(['operation', 'path', 'value']);
    expect(await labelsAt(inTweak('- pools: []\n  |'))).toEqual(['tweaks', 'nodepoolSelector']);
    expect(await labelsAt(inPool('|\nspec: {}'))).toEqual(['metadata']);
  });

  test.each([
    ['pools that are not yet listed', inSet('pools: [lyon, |]'), ['hamburg', 'central']],
    [
      "in a tweak, the set's pools first",
      inTweak('- pools:\n    - |'),
      ['lyon', 'hamburg', 'central'],
    ],
    [
      'label values',
      inSet('nodepoolSelector:\n  matchLabels:\n    example.com/size: |'),
      ['large', 'small'],
    ],
    [
      'values of an expression',
      inSet('nodepoolSelector:\n  matchExpressions:\n    - {key: example.com/site, values: [|]}'),
      ['shop', 'data-centre'],
    ],
    [
      'operators',
      inSet('nodepoolSelector:\n  matchExpressions:\n    - operator: |'),
      ['In', 'NotIn', 'Exists', 'DoesNotExist'],
    ],
    ['resources', inPod('    resources:\n      limits:\n        cpu: 1\n        |'), ['memory']],
    ['containers', inTweak('- tweaks:\n    containerImages:\n      - name: |'), ['web']],
    ['volumes', inPod('    volumeMounts:\n      - name: |\nvolumes:\n  - name: data'), ['data']],
    ['indexes', inPatch('- operation: add\n  path: /spec/template/spec/containers/|'), ['0', '-']],
    [
      'keys of a map',
      inPatch('- operation: remove\n  path: /spec/template/metadata/labels/|'),
      ['app'],
    ],
    [
      "inside a patch's value",
      inPatch('- path: /spec/template/spec/containers/0/env/-\n  value:\n    |'),
      ['name', 'value', 'valueFrom'],
    ],
    [
      'versions of a kind',
      'kind: YurtAppSet\napiVersion: |',
      ['apps.openyurt.io/v1beta1', 'apps.openyurt.io/v1alpha1'],
    ],
    ['kinds of a version', 'apiVersion: raven.openyurt.io/v1beta1\nkind: |', ['Gateway']],
    [
      'items of a List',
      'kind: List\nitems:\n- apiVersion: apps.openyurt.io/v1beta2\n  kind: NodePool\n  spec:\n    type: |',
      ['Edge', 'Cloud'],
    ],
    ['nothing in a comment', inPod('# image: |'), []],
    ['nothing in a block of text', inPod('    args:\n      - >\n        a: |'), []],
    ['nothing at an indentation that fits no key', inPod('   |'), []],
    ['nothing in other kinds', 'apiVersion: apps/v1\nkind: Deployment\n|', []],
    ['nothing in other YAML', 'services:\n  web: {}\n|', []],
  ])('%s', async (_, marked, expected) => {
    expect(await labelsAt(marked)).toEqual(expected);
  });

  test.each([
    [inSet('nodepoolSelector:\n  matchLabels:\n    |'), 'example.com/site'],
    [
      inPod('    env:\n      - valueFrom:\n          fieldRef:\n            fieldPath: |'),
      'spec.nodeName',
    ],
    [inPatch('- path: |'), '/spec/template/spec/containers/0/image'],
    [inAdmin('spec:\n  version: |'), 'napa'],
    [inAdmin('spec:\n  version: hanoi\n  security: true\n  components:\n    - name: |'), 'kong'],
    [
      head(
        'YurtAppSet',
        'apps.openyurt.io/v1alpha1',
      )('spec:\n  topology:\n    pools:\n      - patch:\n          spec:\n            |'),
      'minReadySeconds',
    ],
    [inPod('    |').replace('  selector:', 'selector:'), 'workingDir'],
    [inPod('    |').replace('  workload:', '  typo\n  workload:'), 'workingDir'],
  ])('case %# includes its value', async (marked, label) => {
    expect(await labelsAt(marked)).toContain(label);
  });

  test('a typed space opens the list only where Enter would not be missed', async () => {
    const space = { triggerKind: 2, triggerCharacter: ' ' };
    expect(await labelsAt(inPod('hostIPC: |'), rich, space)).toEqual(['true', 'false']);
    expect(await labelsAt(inPod('volumes: |'), rich, space)).toEqual([]);
    expect(await labelsAt(inPod('    |'), rich, space)).toEqual([]);
  });

  test('a value that is being typed by hand is never replaced', async () => {
    const typed = (triggerCharacter: string) => ({ triggerKind: 2, triggerCharacter });
    const menu = await itemsAt(inSet('pools:\n  - |'), rich, typed(' '));
    expect(menu.map(({ filterText }) => filterText)).toEqual([' ', ' ', ' ']);
    expect(await labelsAt('apiVersion: |', rich, typed(' '))).toEqual([]);
    expect(await labelsAt('apiVersion: apps/|', rich, typed('/'))).toEqual([]);
    for (const finished of [
      'apiVersion: apps/v1|',
      'apiVersion: v2|',
      'kind: Service|',
      inPool('spec:\n  type: Edge|'),
      inPod('dnsPolicy: ClusterFirst|'),
      inPatch('- path: /spec/replicas|'),
    ]) {
      expect(await labelsAt(finished)).toEqual([]);
    }
    expect(await labelsAt('kind: nodep|')).toEqual(['NodePool']);
  });

  test('the target decides which fields, kinds and versions there are', async () => {
    const editor = await editorWith({
      '.yurt.yaml': 'openyurtVersion: 1.4\nkubernetesVersion: 1.20',
    });
    expect(await labelsAt(inPod('|'), rich)).toContain('hostUsers');
    expect(await labelsAt(inPod('|'), editor)).not.toContain('hostUsers');
    expect(await labelsAt('kind: |', editor)).not.toContain('NodeBucket');
    expect(await labelsAt('kind: YurtAppSet\napiVersion: |', editor)).toEqual([
      'apps.openyurt.io/v1alpha1',
    ]);
    expect(
      await labelsAt(
        head('PlatformAdmin', 'iot.openyurt.io/v1alpha2')('spec:\n  version: |'),
        editor,
      ),
    ).not.toContain('napa');
  });

  test("an overrider is offered its subject, and that one's containers", async () => {
    const editor = await editorWith({ 'set.yaml': appSet('pools: [a]') });
    const overrider = head('YurtAppOverrider', 'apps.openyurt.io/v1alpha1');
    const text = overrider(
      'subject: {name: web}\nentries:\n- items:\n  - image:\n      containerName: |',
    );
    expect(await labelsAt(text, editor)).toEqual(['web']);
    expect(await labelsAt(overrider('subject:\n  name: |'), editor)).toEqual(['web']);
    expect(await labelsAt(overrider('subject:\n  kind: YurtAppDaemon\n  name: |'), editor)).toEqual(
      [],
    );
  });
});

test('.yurt.yaml has completion and hover of its own', async () => {
  const editor = await editorWith();
  const ask = async (method: string, marked: string) =>
    editor.ask(method, '.yurt.yaml', { position: await editor.point('.yurt.yaml', marked) });
  const labels = async (marked: string) =>
    (await ask('completion', marked)).items.map(({ label }) => label);
  expect(await labels('ignore: []\n|')).toEqual([
    'openyurtVersion',
    'kubernetesVersion',
    'podSecurity',
    'policies',
    'rules',
    'variables',
    'environments',
  ]);
  expect(await labels('rules:\n  |')).toContain('unknown-field');
  expect(await labels('rules:\n  unknown-field: |')).toEqual(['error', 'warning', 'info', 'off']);
  expect(await labels('environments:\n  - paths: a\n    |')).toContain('nodepools');
  expect(await labels('environments:\n  - openyurtVersion: |')).toContain('1.6');
  expect((await ask('hover', 'rules: {unknown|-field: off}')).contents.value).toContain(
    'error by default',
  );
  expect((await ask('hover', "ign|ore: ['!kept']")).contents.value).toMatch(/as in `.gitignore`.$/);
});

describe('placeholders', () => {
  const inValue = (value: string) => inPatch(`- operation: add\n  value: ${value}`);
  const brace = { triggerKind: 2, triggerCharacter: '{' };

  test("are offered in a patch's value alone, and get quotes where they need them", async () => {
    expect(await accept(inValue('{{|}}'), '{{nodepool-name}}', plain)).toBe(
      inValue('"{{nodepool-name}}"|'),
    );
    expect(await labelsAt(inValue('"a-{{|"'), rich, brace)).toEqual(['{{nodepool-name}}']);
    expect(await labelsAt(inPod('    workingDir: "{{|"'), rich, brace)).toEqual([]);
    expect(await labelsAt(inPod('    resources: {|}'), rich, brace)).toEqual([]);
  });

  test("include the pools' labels and annotations under our controller", async () => {
    const editor = await editorWith({
      '.yurt.yaml': 'openyurtVersion: embedded\n',
      'pools.yaml': inPool('metadata: {name: lyon, labels: {id: a}, annotations: {city: b}}'),
    });
    const marked = inValue("'id={{nodepool-label:i|}}'");
    expect(await labelsAt(marked, editor)).toContain('{{nodepool-annotation:city}}');
    expect(await accept(marked, '{{nodepool-label:id}}', editor)).toBe(
      inValue("'id={{nodepool-label:id}}|'"),
    );
  });
});
