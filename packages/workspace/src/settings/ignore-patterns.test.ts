import { expect, test } from 'vitest';
import { parseSettingsFile } from './settings-file.js';

const compiled = (...ignore: string[]) =>
  parseSettingsFile('.yurt.yaml', JSON.stringify({ ignore })).ignore!;

test.each([
  ['vendor', 'vendor/', true],
  ['vendor', 'a/vendor/b.yaml', true],
  ['vendor', 'vendored/b.yaml', false],
  ['vendor/', 'a/vendor/b.yaml', true],
  ['vendor/', 'a/vendor', false],
  ['/vendor', 'a/vendor/b.yaml', false],
  ['./vendor', 'vendor/b.yaml', true],
  ['vendor/**', 'vendor/a/b.yaml', true],
  ['old/*.yaml', 'old/a.yaml', true],
  ['old/*.yaml', 'old/deep/a.yaml', false],
  ['old/*.yaml', 'new/old/a.yaml', false],
  ['**/drafts/*.yaml', 'drafts/a.yaml', true],
  ['**/drafts/*.yaml', 'x/y/drafts/a.yaml', true],
  ['*.tpl.yaml', 'a/b.tpl.yaml', true],
  ['*.tpl.yaml', 'a/b-tpl.yaml', false],
  ['set-?.yaml', 'set-1.yaml', true],
  ['set-?.yaml', 'set-10.yaml', false],
  ['a+b (old).yaml', 'a+b (old).yaml', true],
  ['set-[12].yaml', 'set-2.yaml', true],
  ['Vendor', 'vendor/b.yaml', false],
  ['#old', '#old/b.yaml', true],
])('%s against %s is %s', (pattern, path, matches) => {
  expect(compiled(pattern).ignores(path)).toBe(matches);
});

test('a later pattern with "!" takes a file back', () => {
  expect(compiled('*.json', '!pools.json').filter(['a.json', 'pools.json'])).toEqual([
    'pools.json',
  ]);
});

test('many wildcards are matched without trying every way', () => {
  const pattern = compiled(`${'*a'.repeat(40)}b`);
  expect(pattern.ignores('a'.repeat(200))).toBe(false);
  expect(pattern.ignores(`${'a'.repeat(200)}b`)).toBe(true);
});
