import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { yurt } from '../harness/plugin.js';
import { catalogueFiles, platformAdmin } from '../controller/edgex.js';
import type { Editor } from './editor.js';
import { appSet, editorWith, pool } from './fixtures.js';

const pools = [pool('a', '{size: large}'), pool('b', '{size: large}'), pool('c')].join('---\n');
const tweak = '    workloadTweaks:\n      - pools: ["a"]\n        tweaks: {replicas: 3}\n';

describe('code actions', () => {
  const right = `${pool('a')}---\n${appSet('pools: [a]')}`;
  const wrong = right
    .replace('type: Edge', 'type: edge')
    .replace('image:', 'imgae:')
    .replace('  selector:', 'selector:');

  async function actionsAt(editor: Editor, line: number, only?: string[]) {
    const range = { start: { line, character: 0 }, end: { line, character: 0 } };
    const actions = await editor.ask('codeAction', 'a.yaml', {
      range,
      context: { diagnostics: [], only },
    });
    return actions.map(({ edit, ...action }) => ({
      ...action,
      text: editor.edited('a.yaml', edit.changes[editor.uri('a.yaml')]),
    }));
  }

  test('a finding can be repaired or ignored, wherever its document has moved', async () => {
    const editor = await editorWith();
    const faulty = pool('b').replace('type:', 'tpye:');
    await editor.show('a.yaml', `${pool('a')}---\n${faulty}`);
    const above = `# 😀\n${pool('a')}---\n`;
    await editor.show('a.yaml', above + faulty);
    const [repair, ignore] = await actionsAt(editor, 15, ['quickfix']);
    expect(repair).toMatchObject({ isPreferred: true, text: above + pool('b') });
    expect(ignore.text).toBe(
      above + faulty.replace('  tpye', '  # yurt-ignore: unknown-field\n  tpye'),
    );
    expect(await editor.show('a.yaml', ignore.text)).toEqual([]);
  });

  test('a workload becomes a set in its place, with its comments', async () => {
    const editor = await editorWith({ 'pools.yaml': pools });
    const workload = (pod = '') => `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2 # One for each till.
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "nginx:1.27"}]
${pod}`;
    const around = ['# Above.\n---\n', '---\n# Below.\n'];
    await editor.show('a.yaml', around.join(workload()).replaceAll('\n', '\r\n'));
    const at = { line: 6, character: 0 };
    const forLightBulb = {
      range: { start: at, end: at },
      context: { diagnostics: [], triggerKind: 2 },
    };
    expect(await editor.ask('codeAction', 'a.yaml', forLightBulb)).toEqual([]);

    const [listing, forAll] = await actionsAt(editor, 6, ['refactor']);
    expect(listing.title).toBe('Turn into a YurtAppSet for "a", "b" and "c"');
    expect(forAll.text).toContain('nodepoolSelector: {}');
    expect(listing.text).toMatch(
      /^# Above.\r\n---\r\n[^]*each till.\r\n[^]*\n---\r\n# Below.\r\n$/,
    );
    expect(await editor.show('a.yaml', listing.text)).toEqual([]);
    expect((await editor.ask('codeLens', 'a.yaml'))[0].command.title).toBe('3 pools, 6 replicas');
    await editor.request('workspace/executeCommand', listing.command);
    expect(editor.messages('window/showMessage')).toMatchObject([
      { message: expect.stringContaining('Delete the old ones') },
    ]);

    await editor.show('a.yaml', workload('      nodeSelector: {apps.openyurt.io/nodepool: b}\n'));
    expect(await actionsAt(editor, 1, ['refactor'])).toMatchObject([
      { text: expect.stringMatching(/pools:\s+- b\n/) },
    ]);
  });

  test.each(['source.fixAll', 'source.fixAll.yurt'])('%s does what --fix does', async (kind) => {
    const editor = await editorWith({ 'a.yaml': wrong });
    await editor.show('a.yaml');
    const [action, ...others] = await actionsAt(editor, 0, [kind]);
    await yurt(['validate', '--fix', 'a.yaml'], { cwd: editor.folder });
    expect(action.text).toBe(readFileSync(join(editor.folder, 'a.yaml'), 'utf8'));
    expect(action.text).toBe(right);
    expect(others).toEqual([]);
  });
});

describe('hover', () => {
  async function hover(editor: Editor, marked: string): Promise<string | undefined> {
    const position = await editor.point('web.yaml', marked);
    return (await editor.ask('hover', 'web.yaml', { position }))?.contents.value;
  }

  test('a field shows its type, default, documentation and releases', async () => {
    const editor = await editorWith();
    const limit = await hover(editor, appSet('revision|HistoryLimit: 3'));
    expect(limit).toMatch(
      /`integer`[^]*ControllerRevisions[^]*Default: `10`[^]*OpenYurt 1.5, 1.6 and 1.7/,
    );
    const users = await hover(editor, appSet('pools: [a]', '              host|Users: true'));
    expect(users).toMatch(/`boolean`[^]*user namespace[^]*Kubernetes 1.25 and later/);
    expect(await hover(editor, 'apiVersion: v1\nki|nd: Pod')).toBeUndefined();
  });

  test("a selector shows its pools, and a pool's own text stays text", async () => {
    const editor = await editorWith({
      'pools.yaml': `${pools}---\n${pool('d', '{x: "`[a](b)\\n<i>"}')}`,
    });
    const selector = await hover(editor, appSet('nodepool|Selector: {matchLabels: {size: large}}'));
    expect(selector).toContain('**Matches 2 of 4 pools**: `a`, `b`');
    expect(await hover(editor, appSet('pools: [|d]'))).toContain(
      'Labels: `` x=`[a](b)\uFFFD<i> ``',
    );
  });
});

describe('pool names', () => {
  const users = (name: string) => `apiVersion: iot.openyurt.io/v1beta1
kind: PlatformAdmin
spec: {nodepools: [${name}]}
---
apiVersion: iot.openyurt.io/v1alpha1
kind: Device
spec: {nodePool: '${name}', description: a}
---
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppOverrider
entries: [{pools: ["*", -${name}]}]
---
apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppSet
spec:
  topology:
    pools:
      - name: ${name}
        nodeSelectorTerm:
          matchExpressions:
            - {key: apps.openyurt.io/nodepool, operator: In, values: [${name}]}
            - {key: zone, operator: In, values: [a]}
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {apps.openyurt.io/nodepool: ${name}}}
`;
  const files = {
    'prod/pools.yaml': pools,
    'prod/users.yaml': users('a'),
    'staging/pools.yaml': pools,
    'staging/users.yaml': users('a'),
  };

  test('definition, references and rename cover every kind, in one environment', async () => {
    const editor = await editorWith(files);
    const position = await editor.point('prod/web.yaml', appSet('pools: [|a]', tweak));
    const ask = (method: string, params?: object) =>
      editor.ask(method, 'prod/web.yaml', { position, ...params });
    const range = { start: { line: 3, character: 8 }, end: { line: 3, character: 9 } };
    expect(await ask('definition')).toEqual([{ uri: editor.uri('prod/pools.yaml'), range }]);
    expect(await ask('references', { context: { includeDeclaration: false } })).toHaveLength(8);
    expect(await ask('prepareRename')).toMatchObject({ placeholder: 'a' });

    const { changes } = await ask('rename', { newName: 'z' });
    const renamed = Object.entries(changes).map(([uri, edits]) => [uri, editor.edited(uri, edits)]);
    expect(Object.fromEntries(renamed)).toEqual({
      [editor.uri('prod/web.yaml')]: appSet('pools: [z]', tweak.replace('"a"', '"z"')),
      [editor.uri('prod/pools.yaml')]: pools.replace('name: a', 'name: z'),
      [editor.uri('prod/users.yaml')]: users('z'),
    });

    const quoted = (await ask('rename', { newName: 'no' })).changes[editor.uri('prod/web.yaml')];
    expect(quoted.map(({ newText }) => newText)).toEqual(['"no"', 'no']);
    await expect(ask('rename', { newName: 'b' })).rejects.toThrow('already');
    await expect(ask('rename', { newName: 'Z z' })).rejects.toThrow('cannot be called');
  });

  test('rename reaches under a mis-indented key, and names a file that it cannot follow', async () => {
    const misindented = (name: string) =>
      appSet(`pools: [${name}]`)
        .replace('  pools', 'pools')
        .replace('spec:\n', 'spec:\n  revisionHistoryLimit: 1\n');
    const editor = await editorWith({
      'web.yaml': misindented('lyon'),
      'typo.yaml': appSet('pols: [lyon]', '', 'typo'),
      'sound.yaml': appSet('pools: [b]', '', 'lyon'),
    });
    const position = await editor.point('pools.yaml', pool('|lyon'));
    const { changes } = await editor.ask('rename', 'pools.yaml', { position, newName: 'nice' });
    expect(editor.edited('web.yaml', changes[editor.uri('web.yaml')])).toBe(misindented('nice'));
    expect(editor.messages('window/showMessage')).toMatchObject([
      { message: expect.stringContaining('"lyon" may be left in "typo.yaml", where') },
    ]);
  });

  test("rename refuses another environment's pool, and a name that several define", async () => {
    const editor = await editorWith({ ...files, 'prod/only.yaml': pool('only') });
    const rename = async (marked: string) => {
      const position = await editor.point('base/web.yaml', marked);
      return editor.ask('rename', 'base/web.yaml', { position, newName: 'z' });
    };
    await expect(rename(appSet('pools: [|only]'))).rejects.toThrow('another environment');
    await expect(rename(appSet('pools: [|a]'))).rejects.toThrow('"prod" and "staging"');
  });
});

test('a RolloutPlan in a folder of its own is completed, checked, explained and renamed in', async () => {
  const plan = (stage: string) =>
    `apiVersion: rollouts.yurt-toolkit/v1alpha1\nkind: RolloutPlan\nmetadata: {name: shops}\nspec:\n  stages:\n    - name: canary\n      ${stage}\n`;
  const staged = (name: string) =>
    appSet('pools: [a]').replace(
      /^metadata:(?: \{.*\}|\n {2}name: web)$/m,
      `metadata:\n  name: web\n  annotations:\n    yurt-toolkit/rollout-plan: ${name}`,
    );
  const editor = await editorWith({
    '.yurt.yaml': 'openyurtVersion: embedded\n',
    'pools.yaml': pools,
    'apps/web.yaml': staged('shops'),
    'plans/shops.yaml': plan('pools: [a]'),
  });
  const ask = async (method: string, file: string, marked: string, params?: object) =>
    editor.ask(method, file, { position: await editor.point(file, marked), ...params });
  const labels = async (file: string, marked: string) =>
    (await ask('completion', file, marked)).items.map(({ label }) => label);

  expect(await editor.show('apps/web.yaml', staged('shop'))).toMatchObject([
    { code: 'missing-rollout-plan' },
  ]);
  expect(await labels('apps/web.yaml', staged('|'))).toEqual(['shops']);
  expect(await labels('plans/shops.yaml', plan('|'))).toContain('maxConcurrent');
  expect(await labels('plans/shops.yaml', plan('pools: [|]'))).toEqual(['a', 'b', 'c']);
  expect(await editor.show('plans/shops.yaml', plan('pools: [d]'))).toMatchObject([
    { code: 'missing-nodepool' },
  ]);
  const { contents } = await ask('hover', 'plans/shops.yaml', plan('so|ak: 1m'));
  expect(contents.value).toMatch(/must stay ready[^]*Available in: the embedded controller/);

  await editor.show('plans/shops.yaml', plan('pools: [a]'));
  const { changes } = await ask('rename', 'pools.yaml', pools.replace('name: a', 'name: |a'), {
    newName: 'z',
  });
  expect(editor.edited('plans/shops.yaml', changes[editor.uri('plans/shops.yaml')])).toBe(
    plan('pools: [z]'),
  );
});

test('the outline lists resources with their pools, containers and tweaks', async () => {
  const editor = await editorWith();
  await editor.show('a.yaml', `${pool('a')}---\n${appSet('pools: [a, b]', tweak)}`);
  const names = ({ name, detail, children = [] }) => [
    `${detail} ${name}`,
    ...children.flatMap(names),
  ];
  expect((await editor.ask('documentSymbol', 'a.yaml')).map(names)).toEqual([
    ['NodePool a'],
    ['YurtAppSet web', 'pool a', 'pool b', 'container web', 'tweak a'],
  ]);
});

test('the lens counts pools and replicas, and leads to what render prints', async () => {
  const initializationOptions = { commands: ['yurt.preview'] };
  const editor = await editorWith(
    { 'pools.yaml': pools, 'web.yaml': appSet('nodepoolSelector: {}', tweak) },
    { initializationOptions },
  );
  await editor.show('web.yaml');
  const lens = async () => (await editor.ask('codeLens', 'web.yaml'))[0].command;
  const {
    title,
    command,
    arguments: [subject],
  } = await lens();
  expect([title, command]).toEqual(['3 pools, 7 replicas', 'yurt.preview']);

  const printed = await yurt(['render', '.', '--pool', 'a'], { cwd: editor.folder });
  expect(await editor.request('yurt/render', { ...subject, pool: 'a' })).toEqual({
    yaml: printed.stdout,
    pools: ['a', 'b', 'c'],
    notes: [],
  });

  editor.received.length = 0;
  await editor.show('pools.yaml', pool('a'));
  expect((await lens()).title).toBe('1 pool, 3 replicas');
  await expect
    .poll(() => editor.messages('yurt/previewChanged').flatMap(({ uris }) => uris))
    .toContain(subject.uri);

  await editor.show('web.yaml', `${appSet('pools: [a]')}  x: [`);
  expect((await editor.request('yurt/render', subject)).notes).toEqual([
    expect.stringMatching(/^Line 23 has an error/),
  ]);
});

test('a PlatformAdmin has a lens, and the preview that render prints', async () => {
  const text = readFileSync(new URL('../../examples/edgex.yaml', import.meta.url), 'utf8');
  const initializationOptions = { commands: ['yurt.preview'] };
  const editor = await editorWith({ 'edgex.yaml': text }, { initializationOptions });
  await editor.show('edgex.yaml');
  const [{ command }] = await editor.ask('codeLens', 'edgex.yaml');
  expect(command.title).toBe('1 pool, 5 components');
  for (const pool of [undefined, 'hamburg']) {
    const flags = pool ? ['--pool', pool] : [];
    const { stdout } = await yurt(['render', '.', ...flags], { cwd: editor.folder });
    expect(stdout).toContain(pool ? 'kind: Deployment' : 'kind: YurtAppSet');
    const preview = await editor.request('yurt/render', { ...command.arguments[0], pool });
    expect(preview).toEqual({ yaml: stdout, pools: ['hamburg'], notes: [] });
  }
});

test('a lens never adds up negative replicas', async () => {
  const editor = await editorWith();
  await editor.show('a.yaml', appSet('pools: [a, b]', tweak.replace('3', '-4')));
  expect((await editor.ask('codeLens', 'a.yaml'))[0].command.title).toBe('2 pools, 1 with errors');
});

test('a preview follows a new name, and is interrupted only by a mistake', async () => {
  const initializationOptions = { commands: ['yurt.preview'] };
  const editor = await editorWith({ 'pools.yaml': pools }, { initializationOptions });
  const withSecond = (set: string) => `${appSet('pools: [a]', '', 'first')}---\n${set}`;
  await editor.show('a.yaml', withSecond(appSet('pools: [b]')));
  const [subject] = (await editor.ask('codeLens', 'a.yaml'))[1].command.arguments;
  const previewOf = async (set: string) => {
    await editor.show('a.yaml', withSecond(set));
    return editor.request('yurt/render', subject);
  };
  expect((await previewOf(appSet('pools: [b]', '', 'shop'))).yaml).toContain('shop-b-');
  expect(await previewOf(appSet('pools: [b'))).toMatchObject({ yaml: '', isInterrupted: true });
  const unmatched = await previewOf(appSet('nodepoolSelector: {matchLabels: {size: tiny}}'));
  expect([unmatched.yaml, unmatched.isInterrupted]).toEqual(['', undefined]);
});

test('an untitled document counts the pools of the first workspace folder alone', async () => {
  const editor = await editorWith(
    { 'one/pools.yaml': pools, 'two/pools.yaml': pool('z') },
    { rootUri: null, workspaceFolders: [] },
  );
  const added = ['one', 'two'].map((name) => ({ name, uri: editor.uri(name) }));
  await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added, removed: [] } });
  await editor.checked();
  const name = 'untitled:Untitled-1';
  await editor.show(name, appSet('nodepoolSelector: {}'));
  expect((await editor.ask('codeLens', name))[0].command.title).toBe('3 pools, 6 replicas');
  expect(await editor.show(name, appSet('pools: [z]'))).toEqual([]);
});

test('the setting edgexCatalogue gives PlatformAdmins more versions', async () => {
  const catalogue = Object.entries(catalogueFiles()).map(([name, text]) => [`edgex/${name}`, text]);
  const admin = JSON.stringify(platformAdmin('a', { nodepools: ['a'], version: 'odesa' }));
  const editor = await editorWith({ ...Object.fromEntries(catalogue), 'admin.yaml': admin });
  const rulesWith = async (edgexCatalogue: string) => {
    editor.settings.yurt = { openyurtVersion: 'embedded', edgexCatalogue };
    await editor.notify('workspace/didChangeConfiguration', { settings: null });
    await editor.indexed();
    await editor.checked();
    return editor.rules('admin.yaml');
  };
  expect(await rulesWith('absent')).not.toEqual([]);
  expect(editor.messages('window/showMessage')).toMatchObject([
    { message: expect.stringContaining('is not an EdgeX catalogue') },
  ]);
  expect(await rulesWith('edgex')).toEqual([]);
  const { yaml } = await editor.request('yurt/render', { uri: editor.uri('admin.yaml') });
  expect(yaml).toContain('edgex-redis');
});

test('a new resource beside a kustomization or a patch is listed in a file of its own', async () => {
  const patches = 'patches:\n  - path: patch.yaml\n';
  const editor = await editorWith({
    'base/kustomization.yaml': `resources:\n  - web.yaml # The shop.\n${patches}`,
    'base/web.yaml': appSet('pools: [a]'),
    'base/patch.yaml': appSet('pools: [b]'),
    'prod/kustomization.yaml': 'resources: [../base]\n',
  });
  const kustomization = editor.uri('base/kustomization.yaml');
  const targetOf = (name: string) => editor.request('yurt/target', { uri: editor.uri(name) });
  expect(await targetOf('base/web.yaml')).toMatchObject({ takesResources: true });
  for (const name of ['base/patch.yaml', 'base/kustomization.yaml'])
    expect(await targetOf(name)).toMatchObject({ takesResources: false, kustomization });

  const listed = async (text?: string) => {
    await editor.show('base/kustomization.yaml', text);
    const { changes } = await editor.request('yurt/listFile', { kustomization, name: 'new.yaml' });
    return editor.edited(kustomization, changes[kustomization]);
  };
  expect(await listed()).toBe(`resources:\n  - web.yaml # The shop.\n  - new.yaml\n${patches}`);
  expect(await listed('resources: [a.yaml]\n')).toBe('resources: [a.yaml, new.yaml]\n');
  expect(await listed(patches)).toBe(`${patches}resources:\n  - new.yaml\n`);
  expect(await listed('')).toMatch(/^resources:\n *- new.yaml/);
  await expect(listed('resources: [')).rejects.toThrow('Repair it first');
});

test('the annotation that names a RolloutPlan leads to it, in another folder too', async () => {
  const plan = (name: string) => `apiVersion: rollouts.yurt-toolkit/v1alpha1
kind: RolloutPlan
metadata:
  name: ${name}
spec: {stages: [{name: all}]}
`;
  const editor = await editorWith({ 'plans/all.yaml': `${plan('fast')}---\n${plan('careful')}` });
  const named = '  annotations: {yurt-toolkit/rollout-plan: care|ful}\nspec:';
  const position = await editor.point(
    'apps/web.yaml',
    appSet('pools: [a]').replace('spec:', named),
  );
  expect(await editor.ask('definition', 'apps/web.yaml', { position })).toMatchObject([
    { uri: editor.uri('plans/all.yaml'), range: { start: { line: 9 } } },
  ]);
});
