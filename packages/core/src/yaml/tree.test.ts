import { describe, expect, it } from 'vitest';
import type { Anchor, Change, Json, Path } from '../model/index.js';
import { ignoredRules, ignoreEdit } from './ignore.js';
import { LineIndex } from './syntax/lines.js';
import { applyEdits } from './edit/text-edits.js';
import { parseTree } from './tree.js';

describe('spanOf', () => {
  /** The span is the part between « and ». */
  const cases: [string, Path, Anchor?][] = [
    ['a: «1» # c\n', ['a']],
    ['«a»: 1\n', ['a'], 'key'],
    ['«a: 1» # c\n', ['a'], 'entry'],
    ['«a»:\n  b: 1\n', ['a']],
    ['«a»:\n', ['a']],
    ['a: 1\na: «2»\n', ['a']],
    ['on: «1»\n', ['true']],
    ['a: &x {b: «1»}\nc: *x\n', ['c', 'b']],
    ['a: &x {b: «1»}\nc:\n  b: 2\n  <<: *x\n', ['c', 'b']],
    ['a: &x {b: 1}\nc:\n  <<: *x\n  b: «2»\n', ['c', 'b']],
    ['a:\n  «b»:\n    c: 1\n', ['a', 'b', 'd', 'e']],
    ['a:\n- «b: 1» # c\n  d: 2\n', ['a', 0, 'e']],
    ['a:\n«-»\n', ['a', 0]],
    ['# c\n«a: 1»\nb: 2\n', ['z']],
    ['a: «|-» # c\n  b\n', ['a']],
    ['a:\r\n  b: [\r\nc,\r\n«d»\r\n]\r\n', ['a', 'b', 1]],
    ['a: [b\nc: «1»\n', ['c']],
    ['a: "b\nc: «1»\nd: "e"\n', ['c']],
  ];
  it.each(cases)('%j at %j', (marked, path, anchor) => {
    const span = parseTree(marked.replaceAll(/[«»]/g, '')).spanOf(path, anchor);
    expect(span).toEqual({ start: marked.indexOf('«'), end: marked.indexOf('»') - 1 });
  });
});

describe('what is at an offset', () => {
  it('is found in half-typed text', () => {
    const tree = parseTree('a:\n- b: one\n  cd\n');
    expect(tree.spotAt(9)).toMatchObject({ path: ['a', 0, 'b'], part: 'value' });
    expect(tree.spotAt(16)).toMatchObject({ path: ['a', 0, 'cd'], part: 'key' });
    expect(tree.childrenOf(['a', 0]).map(({ step }) => step)).toEqual(['b', 'cd']);
  });
});

describe('editsFor', () => {
  const set = (path: Path, value: Json): Change => ({ action: 'set', path, value });
  const remove = (...path: Path): Change => ({ action: 'remove', path });
  const quote = (...path: Path): Change => ({ action: 'quote', path });
  const wrap = (...path: Path): Change => ({ action: 'wrap-in-list', path });
  const rename = (path: Path, key: string): Change => ({ action: 'rename', path, key });

  const cases: [string, Change, string | undefined][] = [
    ["a: 'b' # c\n", set(['a'], 'd'), "a: 'd' # c\n"],
    ['a: b\n', set(['a'], 'no'), 'a: "no"\n'],
    ['a: # c\n', set(['a', 'b'], 1), 'a: # c\n  b: 1\n'],
    ['a:\r\n    b: 1\r\n', set(['c', 'd'], 2), 'a:\r\n    b: 1\r\nc:\r\n    d: 2\r\n'],
    ['a:\n  - b\n', set(['c'], ['d']), 'a:\n  - b\nc:\n  - d\n'],
    ['a:\n  b: 1 # c\n  d: 2\n', set(['a'], { b: 3, e: 4 }), 'a:\n  b: 3 # c\n  e: 4\n'],
    ['a: {b: 1}\n', set(['a', 'c'], 'd,e'), 'a: {b: 1, c: "d,e"}\n'],
    ['{\n  "a": 1\n}', set(['b'], [2]), '{\n  "a": 1,\n  "b": [\n    2\n  ]\n}'],
    ['a: 1\n', set(['a', 'b'], 1), undefined],
    ['a: [b]\n', set(['a', 2], 1), undefined],
    ['a: 1 # c\n# d\nb: 2\n', remove('a'), '# c\n# d\nb: 2\n'],
    ['a: 1 # yurt-ignore: x\nb: 2\n', remove('a'), 'b: 2\n'],
    ['a:\n- b: 1 # c\n  c: 2\n', remove('a', 0, 'b'), 'a:\n- # c\n  c: 2\n'],
    ['a:\n- b: 1\n  c: 2\n', remove('a', 0, 'b'), 'a:\n- c: 2\n'],
    ['a: # c\n  b: 1\nd: 2\n', remove('a', 'b'), 'a: {} # c\nd: 2\n'],
    ['a: 1\nb: 2\na: 3\n', remove('a'), 'b: 2\n'],
    ['{\n  "a": 1,\n  "b": 2\n}', remove('b'), '{\n  "a": 1\n}'],
    ['"a": 1\n', rename(['a'], 'b'), '"b": 1\n'],
    ['a: 1\nb: 2\n', rename(['a'], 'b'), undefined],
    ['a: 0644 # c\n', quote('a'), 'a: "0644" # c\n'],
    ['a: !!int 1\n', quote('a'), 'a: "1"\n'],
    ['a: "b" # c\n', wrap('a'), 'a: # c\n- "b"\n'],
    ['a:\n  b: 1\n  c: 2\n', wrap('a'), 'a:\n- b: 1\n  c: 2\n'],
    ['z:\n  - y\na:\n  b: 1\n  c: 2\n', wrap('a'), 'z:\n  - y\na:\n  - b: 1\n    c: 2\n'],
    ['a: &x {b: 1}\nc: *x\n', set(['c', 'b'], 2), undefined],
    ['a: &x {b: 1}\nc: *x\n', quote('a', 'b'), undefined],
    ['a: &x 1\nc: *x\n', remove('a'), undefined],
    ['a: &x 1\nc: *x\n', set(['c'], 2), 'a: &x 1\nc: 2\n'],
    ['a: &x {b: 1}\nc:\n  <<: *x\n', set(['c', 'd'], 2), 'a: &x {b: 1}\nc:\n  <<: *x\n  d: 2\n'],
    ['a: |\n  b\nc: 1\n', set(['a'], 'd\ne\n'), 'a: |\n  d\n  e\nc: 1\n'],
  ];
  it.each(cases)('%j with %j', (text, change, expected) => {
    const edits = parseTree(text).editsFor([change]);
    expect(edits && applyEdits(text, edits)).toBe(expected);
  });
});

describe('# yurt-ignore', () => {
  const text = [
    'a: 1 # yurt-ignore: one, two because of reasons',
    '# yurt-ignore: three',
    '',
    '# another comment',
    'b: "# yurt-ignore: four"',
    'c: |',
    '  # yurt-ignore: five',
    'd:',
    '  - e: 1',
  ].join('\r\n');
  const silenced = (source: string, key: string) => {
    const start = source.indexOf(`${key}: `);
    const rules = ['one', 'two', 'because', 'three', 'four', 'five', 'new'];
    return rules.filter((rule) => ignoredRules(source)(rule, { start, end: start + 1 }));
  };

  it('covers its own line, or the next with content', () => {
    expect(['a', 'b', 'c', '- e'].map((key) => silenced(text, key))).toEqual([
      ['one', 'two'],
      ['three'],
      [],
      [],
    ]);
  });

  it('is added above the line, or to the comment that is there', () => {
    const edited = (at: string) => applyEdits(text, [ignoreEdit(text, text.indexOf(at), 'new')!]);
    expect(edited('e: 1')).toContain('d:\r\n  # yurt-ignore: new\r\n  - e: 1');
    expect(silenced(edited('e: 1'), '- e')).toEqual(['new']);
    expect(edited('a: 1')).toContain('one, two, new because');
    expect(ignoreEdit(text, text.indexOf('five'), 'new')).toBeUndefined();
    expect(ignoreEdit('{"a": 1}', 1, 'new')).toBeUndefined();
  });
});

describe('LineIndex', () => {
  it('counts UTF-16 code units on lines with any ending', () => {
    const lines = new LineIndex('a\r\n😀b\rc\n\nd');
    expect(lines.positionAt(5)).toEqual({ line: 2, column: 3 });
    expect(lines.positionAt(99)).toEqual({ line: 5, column: 2 });
    const ends = [1, 2, 3, 4, 5, 6].map((line) => lines.offsetAt({ line, column: 99 }));
    expect(ends).toEqual([1, 6, 8, 9, 11, 11]);
  });
});
