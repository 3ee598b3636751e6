import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { readRuleFixtures } from '../../scripts/rule-fixtures.js';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { run } from '../harness/process.js';
import { Editor, serverFile } from './editor.js';
import { appSet, editorWith, pool } from './fixtures.js';

const requestFailed = -32803;
const examples = join(projectRoot, 'examples');
const manifests = [
  ...readdirSync(examples)
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => readFileSync(join(examples, name), 'utf8')),
  ...Object.values(readRuleFixtures()).map(({ wrong }) => wrong),
];

/** Asks for every feature at a position. Only a rename may be refused. */
function askEverything(editor: Editor, name: string, position: object) {
  const range = { start: position, end: position };
  const refusable = (error) => (error.code === requestFailed ? null : Promise.reject(error));
  return Promise.all([
    editor.ask('completion', name, { position }),
    editor.ask('codeAction', name, { range, context: { diagnostics: [] } }),
    editor.ask('documentSymbol', name),
    editor.ask('hover', name, { position }),
    editor.ask('definition', name, { position }),
    editor.ask('references', name, { position, context: { includeDeclaration: true } }),
    editor.ask('prepareRename', name, { position }).catch(refusable),
    editor.ask('rename', name, { position, newName: 'z' }).catch(refusable),
    editor.ask('codeLens', name),
    ...['render', 'target', 'snippets'].map((method) =>
      editor.request(`yurt/${method}`, { uri: editor.uri(name) }),
    ),
  ]);
}

const keystrokes = [
  '\n',
  '\r\n',
  ' ',
  '\t',
  '- ',
  ': ',
  '[',
  '{',
  '}',
  '"',
  "'",
  '#',
  '|',
  '&a ',
  '*a',
  '<<: ',
  '? ',
  '!',
  '/',
  '\n---\n',
  '{{',
  '😀',
  '\0',
  '__proto__',
  'constructor: ',
];
const slip = fc.record({
  kind: fc.constantFrom('type', 'delete', 'truncate', 'indent'),
  at: fc.nat(),
  typed: fc.constantFrom(...keystrokes),
  amount: fc.integer({ min: 0, max: 12 }),
});

function slipped(text: string, { kind, typed, amount }, at: number): string {
  if (kind === 'type') return text.slice(0, at) + typed + text.slice(at);
  if (kind === 'delete') return text.slice(0, at) + text.slice(at + amount);
  if (kind === 'truncate') return text.slice(0, at);
  const lineStart = text.lastIndexOf('\n', at) + 1;
  return text.slice(0, lineStart) + text.slice(lineStart).replace(/^ */, ' '.repeat(amount));
}

test('no typing makes a feature fail, or leaves stale diagnostics', async () => {
  const editor = await editorWith({ 'pools.yaml': pool('hamburg') });
  const manifest = fc.constantFrom(...manifests);
  const property = fc.asyncProperty(
    manifest,
    manifest,
    fc.array(slip, { minLength: 1, maxLength: 4 }),
    async (first, second, slips) => {
      let text = `${first}---\n${second}`;
      let found = await editor.show('a.yaml', text);
      for (const one of slips) {
        const at = one.at % (text.length + 1);
        text = slipped(text, one, at);
        found = await editor.show('a.yaml', text);
        const lines = text.slice(0, at + (one.amount % 3)).split('\n');
        const position = { line: lines.length - 1, character: lines.at(-1)!.length };
        const [{ items }, actions] = await askEverything(editor, 'a.yaml', position);
        for (const { textEdit } of items)
          expect(textEdit.range.start.line).toBe(textEdit.range.end.line);
        // Applying edits that overlap throws.
        for (const { edit } of actions)
          if (edit) editor.edited('a.yaml', edit.changes[editor.uri('a.yaml')]);
      }
      await editor.close('a.yaml');
      expect(await editor.show('a.yaml', text)).toEqual(found);
      expect(editor.messages('window/logMessage')).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.YURT_TEST_RUNS ?? 150) });
});

test('odd documents, URIs and positions are answered', async () => {
  const editor = await editorWith();
  const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join(
    '\n',
  );
  const texts = [
    '',
    `${pool('a')}a0: &a0 x\n${bomb}`,
    `${pool('a')}a0: &a0 x\n${bomb}\n[`,
    `${pool('a')}x: &x [*x]`,
    appSet('pools: [a]'),
  ];
  const names = [
    'untitled:Untitled-1',
    'git:/a.yaml?%7B%7D',
    'file://host/share/a.yaml',
    'file:///%00/%2F.yaml',
    'a b/ü.yaml',
  ];
  await askEverything(editor, 'never-opened.yaml', { line: 0, character: 0 });
  for (const [index, name] of names.entries()) {
    await editor.show(name, texts[index]);
    for (const [line, character] of [
      [3, 8],
      [1e9, 1e9],
      [0, 1e9],
      [-1, -1],
    ])
      await askEverything(editor, name, { line, character });
  }
  expect(await editor.show(names[0]!, pool('A'))).toMatchObject([{ code: 'invalid-name' }]);
  expect(editor.messages('window/logMessage')).toEqual([]);
});

test('a document past a limit gets one error, and the next is still checked', async () => {
  const editor = await editorWith();
  const text = `${pool('a')}x: ${'['.repeat(100_000)}\n---\n${pool('B')}`;
  expect(await editor.show('a.yaml', text)).toMatchObject([
    { range: { start: { line: 0 } }, message: expect.stringContaining('limit of 100 levels') },
    { code: 'invalid-name' },
  ]);
});

test('messages out of order and cancelled requests do no harm', async () => {
  const editor = new Editor(folderWith());
  onTestFinished(() => editor.stop());
  const position = { line: 0, character: 0 };
  await editor.notify('initialized', {});
  await editor.watched('a.yaml', 3);
  await expect(editor.ask('hover', 'a.yaml', { position })).rejects.toMatchObject({ code: -32002 });
  await editor.initialize();
  await editor.close('a.yaml');
  await editor.notify('textDocument/didChange', {
    textDocument: { uri: editor.uri('a.yaml'), version: 2 },
    contentChanges: [{ text: 'a' }],
  });

  const source = new CancellationTokenSource();
  const cancelled = editor.connection.sendRequest(
    'yurt/render',
    { uri: editor.uri('a.yaml') },
    source.token,
  );
  source.cancel();
  // It may have been answered before the cancellation arrived.
  await cancelled.catch((error) => expect(error.code).toBe(-32800));
  expect(await editor.show('a.yaml', pool('A'))).toHaveLength(1);

  await editor.request('shutdown');
  void editor.notify('exit');
  expect(await once(editor.process, 'exit')).toEqual([0, null]);
});

test('started by hand, it says how it is used', async () => {
  expect(await run(process.execPath, [serverFile])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--stdio'),
  });
});
