import { expect, test } from 'vitest';
import { Excerpts } from './excerpt.js';

function excerptOf(text: string, word: string) {
  const lines = text.split(/\r?\n/);
  const index = lines.findIndex((line) => line.includes(word));
  const [line, column] = [index + 1, lines[index]!.indexOf(word) + 1];
  const location = { file: '', line, column, endLine: line, endColumn: column + word.length };
  return new Excerpts(text).at(location);
}

test.each([
  ['a: 1\r\nb: bad\r\n', 'bad', 'b: bad', '   ^^^'],
  ['\ta: bad', 'bad', '→a: bad', '    ^^^'],
  ['北京: 上海', '上海', '北京: 上海', '      ^^^^'],
  ['e\u0301👩‍💻: bad', 'bad', 'e\u0301👩‍💻: bad', '     ^^^'],
  ['\u001b: bad', 'bad', '\\u001b: bad', '        ^^^'],
])('marks the right cells of %j', (text, word, source, marker) => {
  expect(excerptOf(text, word)).toEqual({ source, marker });
});

test('shows a window on a long line', () => {
  expect(excerptOf(`${'a'.repeat(5000)}bad${'z'.repeat(5000)}`, 'bad')).toEqual({
    source: `…${'a'.repeat(60)}bad${'z'.repeat(97)}…`,
    marker: `${' '.repeat(61)}^^^`,
  });
});

test.each([
  'kind: Secret\nx: hunter2',
  'secretGenerator:\n- name: db\n  literals: [hunter2]',
  'x: hunter2\n"kind": "Secret"',
  'kind: Secert\ndata:\n  x: hunter2',
  'items:\n- kind: Secret\n  data: {x: hunter2}',
  'kind: NodePool\n---\n  stringData:\n x: hunter2',
  '{"kind": "NodePool", "x": "hunter2"} {"kind": "Secret"}',
])('withholds the lines of %j', (text) => {
  expect(excerptOf(text, 'hunter2')).toBeUndefined();
});

test.each([
  'kind: Secret\n---\nx: bad\n---\nkind: Secret',
  'kind: ConfigMap\ndata:\n  x: bad',
  'kind: YurtAppSet\nsecret:\n  secretName: bad',
])('shows the lines of %j', (text) => {
  expect(excerptOf(text, 'bad')?.source).toContain('bad');
});
