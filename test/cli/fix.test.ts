import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, yurt } from '../harness/plugin.js';
import { misindentedSet, misspeltPool, pool, utf16, validateJson } from './manifests.js';

test('repairs a mis-indented set in place, says how, and has nothing to do a second time', async () => {
  const cwd = folderWith({ 'set.yaml': misindentedSet });
  const file = join(cwd, 'set.yaml');
  const before = await validateJson(['set.yaml'], { cwd });
  expect(before.summary.errors).toBe(2);

  const first = await yurt(['validate', '--fix', 'set.yaml'], { cwd });
  expect(first.status).toBe(0);
  expect(first.stdout.match(/^set\.yaml:\d+:\d+: repaired: /gm)).toHaveLength(2);
  expect(readFileSync(file, 'utf8')).toBe(
    misindentedSet.replace(
      '        replicas: 2\n        selector:\n        matchLabels:\n          app: queue\n',
      '        selector:\n          matchLabels:\n            app: queue\n',
    ),
  );

  const { ino } = statSync(file);
  expect((await yurt(['validate', '--fix', 'set.yaml'], { cwd })).stdout).not.toContain('repaired');
  expect(statSync(file).ino).toBe(ino);
  expect(readdirSync(cwd)).toEqual(['set.yaml']);
});

test.each<[string, (text: string) => Buffer]>([
  ['a BOM and CRLF', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16LE', (text) => utf16(text, 'le')],
  ['UTF-16BE', (text) => utf16(text, 'be')],
])('keeps %s', async (_, encode) => {
  const comment = '# 北京 🙂 \ufffd\n';
  const cwd = folderWith({ 'a.yaml': encode(comment + misspeltPool()) });
  expect((await yurt(['validate', '--fix', '.'], { cwd })).status).toBe(0);
  expect(readFileSync(join(cwd, 'a.yaml'))).toEqual(encode(comment + pool()));
});

test.skipIf(process.platform === 'win32')('keeps the mode, and writes through a link', async () => {
  const cwd = folderWith({ 'real/a.yaml': misspeltPool() });
  chmodSync(join(cwd, 'real/a.yaml'), 0o660);
  symlinkSync('real/a.yaml', join(cwd, 'link.yaml'));
  await yurt(['validate', '--fix', 'link.yaml'], { cwd });
  expect(lstatSync(join(cwd, 'link.yaml')).isSymbolicLink()).toBe(true);
  expect(statSync(join(cwd, 'real/a.yaml')).mode & 0o777).toBe(0o660);
  expect(readFileSync(join(cwd, 'real/a.yaml'), 'utf8')).toBe(pool());
});

test('leaves a file that it must not rewrite, still reports it, and repairs the others', async () => {
  const latin1 = Buffer.from(`# Köln\n${misspeltPool('b')}`, 'latin1');
  const cwd = folderWith({
    'a.yaml': misspeltPool('a'),
    'b.yaml': latin1,
    'c.yaml': misspeltPool('c'),
  });
  chmodSync(join(cwd, 'a.yaml'), 0o444);
  const { status, files, stderr } = await validateJson(['--fix', '.'], { cwd });
  expect({ status, files }).toEqual({ status: 2, files: ['a.yaml', 'b.yaml'] });
  expect(stderr).toContain('Cannot rewrite a.yaml: it is read-only.');
  expect(stderr).toContain(
    'Cannot rewrite b.yaml: its bytes that are not valid UTF-8 would be lost.',
  );
  expect(stderr.match(/^.*repaired/gm)).toEqual(['c.yaml:6:3: repaired']);
  expect(readFileSync(join(cwd, 'a.yaml'), 'utf8')).toBe(misspeltPool('a'));
  expect(readFileSync(join(cwd, 'b.yaml'))).toEqual(latin1);
  expect(readFileSync(join(cwd, 'c.yaml'), 'utf8')).toBe(pool('c'));
});

test('is a filter on stdin, whether or not there is anything to repair', async () => {
  for (const input of [misspeltPool(), pool()]) {
    const { status, stdout, stderr } = await yurt(['validate', '--fix', '-f', '-'], { input });
    expect({ status, stdout }).toEqual({ status: 0, stdout: pool() });
    expect(stderr).toContain('no problems');
  }
});

test('exits with 1 when an error remains', async () => {
  const input = `${misspeltPool('a')}---\n${pool('b', 'Fog')}`;
  const { status, stdout } = await yurt(['validate', '--fix', '-'], { input });
  expect({ status, stdout }).toEqual({ status: 1, stdout: `${pool('a')}---\n${pool('b', 'Fog')}` });
});
