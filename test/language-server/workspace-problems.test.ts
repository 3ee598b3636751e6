import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../harness/plugin.js';
import { base, canary, lacksKustomize, memory, production } from '../kustomize/repository.js';
import { Editor } from './editor.js';
import { appSet, editorWith, pool } from './fixtures.js';
import { changed, editorOn, exampleWith, watchedTools } from './gitops.js';

const lacksShell = process.platform === 'win32';

/** All that the editor shows, as `file:line rule`. */
async function problems(editor: Editor): Promise<string[]> {
  await editor.checked();
  return editor
    .problems()
    .flatMap(([file, found]) =>
      found.map((one) => `${file}:${one.range.start.line + 1} ${one.code}`),
    )
    .sort();
}

test('files that are not open have their problems, which follow edits to any file', async () => {
  const editor = await editorWith({ 'pools.yaml': pool('a'), 'web.yaml': appSet('pools: [a]') });
  expect(await problems(editor)).toEqual([]);
  await editor.show('pools.yaml', pool('b'));
  expect(await problems(editor)).toEqual(['web.yaml:6 missing-nodepool']);
  await editor.close('pools.yaml');
  expect(await problems(editor)).toEqual([]);

  const twice = ['copy.yaml:1 duplicate-resource', 'pools.yaml:4 duplicate-resource'];
  writeFileSync(join(editor.folder, 'copy.yaml'), pool('a'));
  await editor.watched('copy.yaml', 1);
  expect(await problems(editor)).toEqual(twice);
  await editor.show('pools.yaml');
  await editor.close('pools.yaml');
  expect(await problems(editor)).toEqual(twice);
  rmSync(join(editor.folder, 'pools.yaml'));
  await editor.watched('pools.yaml', 3);
  expect(await problems(editor)).toEqual([]);
});

test('at the start, a plain file is checked before the others are read, but a patch is not', async () => {
  const files = { ...exampleWith(), 'plain/web.yaml': appSet('pools: [a]', '  foo: 1') };
  const firstOf = async (name: string) => {
    const editor = new Editor(folderWith(files));
    onTestFinished(() => editor.stop());
    return (await (await editor.initialize()).show(name)).map(({ code }) => code);
  };
  expect(await Promise.all(['plain/web.yaml', memory].map(firstOf))).toEqual([
    ['unknown-field'],
    [],
  ]);
});

test.each(['\u200B', '\u2060', '\u00A0', '\u200B\u200B'])(
  'a set with %j pasted before its apiVersion is checked',
  async (character) => {
    const found = await (await editorWith()).show('a.yaml', character + appSet('pools: [a]'));
    expect(found).toMatchObject([{ code: 'pasted-character' }]);
  },
);

describe.skipIf(lacksKustomize())('a broken build', () => {
  test('shows with only the edited file open, and in both files if it has two causes', async () => {
    const files = exampleWith();
    const editor = await editorOn(files);
    const after = async (name: string, ...pair: [string, string]) => {
      await editor.show(name, changed(files[name], pair));
      const found = await problems(editor);
      await editor.close(name);
      return found;
    };
    expect(await after(memory, '256Mi', '32Mi')).toEqual([
      `${base}:46 request-above-limit`,
      `${memory}:17 request-above-limit`,
    ]);
    expect(await after(canary, 'op: add', 'op: ad')).toEqual([`${canary}:2 build-fails`]);
    expect(await after(base, '- name: web', '- name: wbe')).toEqual([
      `${base}:27 missing-field`,
      `${memory}:14 missing-field`,
    ]);
    expect(await after(base, 'name: checkout\n', 'name: chekout\n')).toEqual([
      `${base}:5 build-fails`,
      `${memory}:5 build-fails`,
    ]);
    expect(await problems(editor)).toEqual([]);

    writeFileSync(join(editor.folder, 'overlays/production/new.yaml'), pool('new'));
    await editor.watched('overlays/production/new.yaml', 1);
    expect(await problems(editor)).toEqual([`${production}:4 resource-left-out`]);
  });

  test("an edit's own findings come before any build, and earlier ones keep their lines", async () => {
    const files = exampleWith({ [memory]: [['256Mi', '32Mi']] });
    const editor = await editorOn(files);
    await editor.show(base);
    await editor.checked();
    const first = async (text: string) =>
      (await editor.show(base, text)).map(({ code, range }) => `${range.start.line + 1} ${code}`);
    expect(await first(`\n${files[base]}`)).toEqual(['47 request-above-limit']);
    await editor.checked();
    expect(await first(`\n${changed(files[base], ['8080', '80800'])}`)).toEqual([
      '32 out-of-range',
      '47 request-above-limit',
    ]);
    await editor.checked();
    expect(await first(`\n${changed(files[base], ['8080', '80800'], ['64Mi', '6Mi'])}`)).toEqual([
      '32 out-of-range',
    ]);
  });
});

test('a kustomization that does not parse is reported, though nothing says what it includes', async () => {
  const editor = await editorOn({
    'base/web.yaml': appSet('pools: [a]'),
    'base/kustomization.yaml': 'resources: [web.yaml]',
    'south/kustomization.yaml': 'resources: [../base',
  });
  expect(await problems(editor)).toEqual(['south/kustomization.yaml:1 yaml-syntax']);
});

describe.skipIf(lacksShell)('programs', () => {
  test('nothing is built in a workspace that never mentions OpenYurt', async () => {
    const tools = watchedTools('exit 1');
    const editor = await editorOn({ 'kustomization.yaml': 'helmCharts: [{name: web}]' }, tools);
    expect(await problems(editor)).toEqual([]);
    expect(tools.runs()).toEqual([]);
  });

  test('Git is asked about new files, and not when one is opened, saved or closed', async () => {
    const tools = folderWith({ log: '' });
    const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const script = `#!/bin/sh\necho >> "${tools}/log"\nexec "${git}" "$@"\n`;
    writeFileSync(join(tools, 'git'), script, { mode: 0o755 });
    const runs = () => readFileSync(join(tools, 'log'), 'utf8').length;
    const editor = await editorOn(
      { '.gitignore': 'out.yaml', 'a.yaml': pool('a'), 'b.yaml': pool('b') },
      { PATH: tools + delimiter + process.env.PATH },
    );
    execFileSync(git, ['init', '-q'], { cwd: editor.folder });
    await editor.show('a.yaml');
    await editor.show('b.yaml');
    await editor.watched('a.yaml', 2);
    await editor.close('a.yaml');
    await editor.checked();
    expect(runs()).toBe(1);

    writeFileSync(join(editor.folder, 'out.yaml'), pool('Bad'));
    await editor.watched('out.yaml', 1);
    expect(await problems(editor)).toEqual([]);
    expect(runs()).toBe(2);
  });
});
