import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { filesOf, readRuleFixtures } from '../../scripts/rule-fixtures.js';
import { folderWith, yurt } from '../harness/plugin.js';
import { Editor } from './editor.js';
import { appSet, asPlugin, editorWith, pool } from './fixtures.js';

const misspelt = pool('a').replace('type:', 'tpye:');

describe('agreement with validate', () => {
  test("every rule's example has the same ids, words and ranges", async () => {
    const fixtures = Object.entries(readRuleFixtures()).filter(
      ([rule, { wrong }]) =>
        wrong.includes('.openyurt.io/v') &&
        filesOf(wrong).size === 0 &&
        rule !== 'unrendered-template',
    );
    const files = Object.fromEntries(fixtures.map(([rule, { wrong }]) => [`${rule}.yaml`, wrong]));
    files['wide.yaml'] = pool('a', '{"😀😀": x, b: 1}').replaceAll('\n', '\r\n');
    files['flux.yaml'] = pool('${SITE}', '{a: 1}').replace('Edge', '${TYPE}');
    files['ignoring.yaml'] = misspelt.replace(
      'metadata:',
      'metadata:\n  annotations:\n    yurt-toolkit/ignore: unknown-field',
    );
    const editor = await editorWith({});
    // One input is one scope to the plugin, so the library call behind it checks each file alone.
    const { validate } = await import('../../dist/core.js');
    for (const [name, text] of Object.entries(files)) {
      const expected = validate(text).diagnostics.map(
        ({ line, column, endLine, endColumn, severity, rule, message }) => ({
          line,
          column,
          endLine,
          endColumn,
          severity,
          rule,
          message,
        }),
      );
      expect((await editor.show('one.yaml', text)).map(asPlugin), name).toEqual(expected);
    }
    expect(fixtures.length).toBeGreaterThan(50);
  });

  test('a folder gets what the plugin reports for it, also after edits move its documents', async () => {
    const sets = [
      appSet('pools: [b, c]'),
      misspelt,
      appSet('nodepoolSelector: {matchLabels: {x: y}}').replace('image', 'imge'),
    ];
    const editor = await editorWith({
      'a.yaml': pool('a') + '---\n' + pool('b'),
      'sets.yaml': sets.join('---\n'),
    });
    await editor.show('sets.yaml');
    const start = { line: 0, character: 0 };
    const found = await editor.change('sets.yaml', [
      { range: { start, end: start }, text: '# 😀\n\n' },
    ]);
    writeFileSync(join(editor.folder, 'sets.yaml'), editor.edited('sets.yaml', []));
    const { diagnostics } = JSON.parse(
      (await yurt(['validate', '-o', 'json', '.'], { cwd: editor.folder })).stdout,
    );
    expect(diagnostics).toMatchObject(found.map(asPlugin));
    expect(found.map(({ code }) => code)).toEqual(
      expect.arrayContaining(['missing-nodepool', 'duplicate-resource', 'unknown-field']),
    );
    const duplicate = found.find(({ code }) => code === 'duplicate-resource');
    expect(duplicate.relatedInformation[0].location.uri).toBe(editor.uri('a.yaml'));
  });

  test('each links to its rule in a page that exists', async () => {
    const [{ codeDescription }] = await (await editorWith()).show('a.yaml', misspelt);
    expect(codeDescription.href).toMatch(/^file:.*\/docs\/rules\.md#unknown-field$/);
    expect(existsSync(new URL(codeDescription.href))).toBe(true);
  });
});

test('YAML that is not ours is left alone, however broken', async () => {
  const editor = await editorWith({
    'chart/Chart.yaml': 'name: chart',
    '.yurt.yaml': 'ignore: [old/]',
  });
  const silent = {
    'compose.yaml': 'services:\n  web: [\n a: b: c',
    'deployment.yaml': 'apiVersion: apps/v1\nkind: Deployment\n\tspec: "',
    'workflow.yaml': 'jobs: [\n      run: |\n        apiVersion: apps.openyurt.io/v1beta1',
    'deep.yaml': '['.repeat(500),
    'template.yaml': 'apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Values.name }}',
    'chart/templates/bare.yaml': pool('{{ .Values.name }}'),
    'chart/templates/pool.yaml': pool('"{{ .Values.name }}"'),
    'old/pool.yaml': misspelt,
  };
  for (const [name, text] of Object.entries(silent))
    expect(await editor.show(name, text), name).toEqual([]);
  expect(await editor.show('ours.yaml', `${pool('a')}  a: [`)).toMatchObject([
    { code: 'yaml-syntax' },
  ]);
});

test('a template of ours outside any chart gets one warning, which says that it is not checked', async () => {
  const text = pool('{{ .Values.name }}', '{{ .Values.labels }}');
  expect(await (await editorWith()).show('pool.yaml', text)).toMatchObject([
    { code: 'unrendered-template', severity: 2, range: { start: { line: 3 }, end: { line: 3 } } },
  ]);
});

test('a document past a limit gets one diagnostic, and the others are still checked', async () => {
  const editor = await editorWith();
  const found = await editor.show(
    'a.yaml',
    `${pool('b', '['.repeat(500) + ']'.repeat(500))}---\n${misspelt}`,
  );
  expect(found).toMatchObject([
    { message: expect.stringContaining('limit of 100 levels') },
    { code: 'unknown-field' },
  ]);
});

describe('settings', () => {
  test('they are followed live, and .yurt.yaml wins over the editor', async () => {
    const editor = await editorWith({ 'a.yaml': pool('a') });
    const target = () => editor.request('yurt/target', { uri: editor.uri('a.yaml') });
    expect(await editor.show('a.yaml')).toEqual([]);
    expect(await target()).toMatchObject({
      openyurtVersion: { value: 'auto', source: 'default' },
      judgedBy: ['1.7'],
      hasResources: true,
    });

    editor.settings.yurt = { openyurtVersion: '1.4', kubernetesVersion: '1.30' };
    await editor.notify('workspace/didChangeConfiguration', { settings: null });
    await expect.poll(() => editor.rules('a.yaml')).toEqual(['version-not-served']);

    writeFileSync(join(editor.folder, '.yurt.yaml'), 'openyurtVersion: 1.7');
    await editor.watched('.yurt.yaml', 1);
    await expect.poll(() => editor.rules('a.yaml')).toEqual([]);
    expect(await target()).toMatchObject({
      openyurtVersion: { value: '1.7', source: 'file' },
      kubernetesVersion: { value: '1.30', source: 'editor' },
      settingsFile: editor.uri('.yurt.yaml'),
    });
  });

  test('a simple client gives them at the start, and is told of a faulty one', async () => {
    const initializationOptions = { openyurtVersion: '9.9', rules: { 'unknown-field': 'warning' } };
    const editor = await editorWith({}, { capabilities: {}, initializationOptions });
    expect(await editor.show('a.yaml', misspelt)).toMatchObject([{ severity: 2 }]);
    expect(editor.messages('window/showMessage')).toMatchObject([
      { message: expect.stringContaining('"9.9"') },
    ]);
  });

  test('those that are sent count when the client never answers for them', async () => {
    const editor = new Editor(folderWith({}));
    onTestFinished(() => editor.stop());
    editor.connection.onRequest('workspace/configuration', () => new Promise(() => undefined));
    await editor.initialize();
    expect(await editor.show('a.yaml', pool('a'))).toEqual([]);
    await editor.notify('workspace/didChangeConfiguration', {
      settings: { yurt: { openyurtVersion: '1.4' } },
    });
    await expect.poll(() => editor.rules('a.yaml')).toEqual(['version-not-served']);
  });

  test('a broken .yurt.yaml is reported on itself, and checking goes on', async () => {
    const editor = await editorWith({ '.yurt.yaml': 'rules: {}\nopenyurtVersoin: 1.6' });
    expect(await editor.show('a.yaml', misspelt)).toMatchObject([{ code: 'unknown-field' }]);
    await expect
      .poll(() => editor.diagnostics('.yurt.yaml'))
      .toMatchObject([{ range: { start: { line: 1 } } }]);
    expect(await editor.show('.yurt.yaml', 'rules: {unknown-field: off}')).toEqual([]);
    await expect.poll(() => editor.rules('a.yaml')).toEqual([]);
  });
});

describe('the workspace', () => {
  test('saved files, unsaved buffers and removed folders refresh what depends on them', async () => {
    const editor = await editorWith({
      'pools/a.yaml': pool('a'),
      'apps/web.yaml': appSet('pools: [b]'),
    });
    const rules = () => editor.rules('apps/web.yaml');
    expect(await editor.show('apps/web.yaml')).toMatchObject([{ code: 'missing-nodepool' }]);

    await editor.show('pools/a.yaml', pool('b'));
    await expect.poll(rules).toEqual([]);
    await editor.close('pools/a.yaml');
    await expect.poll(rules).toEqual(['missing-nodepool']);

    mkdirSync(join(editor.folder, 'more'));
    writeFileSync(join(editor.folder, 'more/b.yaml'), pool('b'));
    await editor.watched('more', 1);
    await expect.poll(rules).toEqual([]);
    rmSync(join(editor.folder, 'more'), { recursive: true });
    await editor.watched('more', 3);
    await expect.poll(rules).toEqual(['missing-nodepool']);
  });

  test('workspace folders come and go', async () => {
    const editor = await editorWith(
      { 'one/a.yaml': pool('a'), 'two/b.yaml': pool('b') },
      { rootUri: null, workspaceFolders: [] },
    );
    const change = (added: string[], removed: string[]) => {
      const folders = (names: string[]) => names.map((name) => ({ name, uri: editor.uri(name) }));
      return editor.notify('workspace/didChangeWorkspaceFolders', {
        event: { added: folders(added), removed: folders(removed) },
      });
    };
    await change(['one'], []);
    await editor.show('one/web.yaml', appSet('pools: [b]'));
    await expect.poll(() => editor.rules('one/web.yaml')).toEqual(['missing-nodepool']);
    await change(['two'], []);
    await expect.poll(() => editor.rules('one/web.yaml')).toEqual([]);
    await change([], ['two']);
    await expect.poll(() => editor.rules('one/web.yaml')).toEqual(['missing-nodepool']);
  });

  test('without a workspace folder, the files beside an open one count', async () => {
    const editor = await editorWith(
      { 'a.yaml': pool('a'), 'b.yaml': pool('b'), 'far/below/c.yaml': pool('c') },
      { rootUri: null, workspaceFolders: null },
    );
    await editor.show('far/below/web.yaml', appSet('pools: [a]'));
    await editor.show('a.yaml');
    await editor.indexed();
    expect(await editor.show('far/below/web.yaml', appSet('pools: [a, c]'))).toHaveLength(1);
    expect(await editor.show('web.yaml', appSet('pools: [a, b, c]'))).toMatchObject([
      { code: 'missing-nodepool', message: expect.stringContaining('NodePool "c"') },
    ]);
  });

  test('ignored paths and node_modules hold no pools, and hidden folders do', async () => {
    const editor = await editorWith({
      '.yurt.yaml': 'ignore: [old/]',
      'a.yaml': pool('a'),
      'old/b.yaml': pool('b'),
      'node_modules/c.yaml': pool('c'),
      '.cache/d.yaml': pool('d'),
    });
    expect(await editor.show('web.yaml', appSet('pools: [a, b, c, d]'))).toHaveLength(2);
  });

  test("environments do not duplicate each other, and one's pools accuse no other", async () => {
    const both = `${pool('a')}---\n${appSet('pools: [a]')}`;
    const editor = await editorWith({
      'prod/all.yaml': both,
      'staging/pools/a.yaml': pool('a'),
      'staging/apps/web.yaml': appSet('pools: [a]'),
    });
    expect(await editor.show('prod/all.yaml')).toEqual([]);
    expect(await editor.show('staging/pools/a.yaml')).toEqual([]);
    expect(await editor.show('other/web.yaml', appSet('pools: [elsewhere]'))).toEqual([]);
    expect(await editor.show('staging/apps/web.yaml', appSet('pools: [elsewhere]'))).toHaveLength(
      1,
    );
    expect(await editor.show('prod/copy.yaml', pool('a'))).toMatchObject([
      { code: 'duplicate-resource' },
    ]);
  });
});
