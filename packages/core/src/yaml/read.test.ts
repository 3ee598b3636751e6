import { describe, expect, it } from 'vitest';
import { LimitError, limits } from '../model/index.js';
import { applyEdits } from './edit/text-edits.js';
import { parseTree } from './tree.js';
import { readDocument } from './read.js';
import { splitDocuments } from './split.js';

describe('splitDocuments', () => {
  const places = (text: string) =>
    splitDocuments('a.yaml', text).map(({ text, offset, line, column }) => [
      text,
      offset,
      line,
      column,
    ]);

  it('leaves separators out and says where each document starts', () => {
    expect(places('# c\n--- # d\r\na: 1\r\n---\n---\nb: 2')).toEqual([
      ['# c\n', 0, 1, 1],
      ['a: 1\r\n', 13, 3, 1],
      ['b: 2', 27, 6, 1],
    ]);
  });

  it('splits a stream of JSON objects', () => {
    expect(places('{"a": "}"} {"b": {}}\n{}')).toEqual([
      ['{"a": "}"} ', 0, 1, 1],
      ['{"b": {}}\n', 11, 1, 12],
      ['{}', 21, 2, 1],
    ]);
  });
});

describe('readDocument', () => {
  it('gives each alias a value of its own', () => {
    const { a, b } = readDocument('a: &x {c: [1]}\nb: *x\n').value as Record<
      string,
      { c: unknown }
    >;
    expect(b).toEqual(a);
    expect(b!.c).not.toBe(a!.c);
  });

  it('relates a repeated key to the one that it overrides, as kubectl reads them', () => {
    expect(readDocument('a:\n  on: 1\n  yes: 2\n').findings).toEqual([
      expect.objectContaining({
        rule: 'duplicate-key',
        path: ['a', 'true'],
        span: { start: 13, end: 16 },
        related: [expect.objectContaining({ span: { start: 5, end: 7 } })],
      }),
    ]);
  });

  it('repairs a repeated key only where the values are equal', () => {
    const text = 'a: [1]\nb: 1\na:\n- 1\nb: 2\n';
    const fixed = readDocument(text).findings.map(({ fix }) => fix && applyEdits(text, fix.edits));
    expect(fixed).toEqual(['a: [1]\nb: 1\nb: 2\n', undefined]);
  });

  it('names a missing separator once for each resource', () => {
    const resource = 'apiVersion: v1\nkind: A\nmetadata: {}\nspec: {}\n';
    expect(readDocument(resource.repeat(3)).findings).toMatchObject([
      { rule: 'missing-separator', span: { start: resource.length } },
      { rule: 'missing-separator', span: { start: resource.length * 2 } },
    ]);
  });

  it('takes overriding a merged key for no repeat', () => {
    expect(readDocument('a: &x {b: 1}\nc:\n  <<: *x\n  b: 2\n').findings).toEqual([]);
  });
});

describe('limits', () => {
  const brackets = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
  const chain = (length: number, value: (previous: string) => string) =>
    Array.from({ length }, (_, i) => `a${i}: &a${i} ${i ? value(`*a${i - 1}`) : 'x'}\n`).join('');

  it.each([readDocument, parseTree])('bound size and depth in %o', (parse) => {
    expect(() => parse(brackets(limits.nestingDepth))).not.toThrow();
    for (const text of [
      brackets(limits.nestingDepth + 1),
      '['.repeat(100_000),
      '- '.repeat(100_000),
      'a'.repeat(limits.documentCharacters + 1),
    ]) {
      expect(() => parse(text)).toThrow(LimitError);
    }
  });

  it('count the values of each item of a List apart', () => {
    const values = `[${'1,'.repeat(limits.valuesPerObject * 0.6)}]`;
    const twice = (key: string) => `${key}:\n- ${values}\n- ${values}\n`;
    expect(readDocument(twice('items')).findings).toEqual([]);
    expect(() => readDocument(twice('spec'))).toThrow('more values than the limit');
  });

  it.each([
    ['many values', chain(40, (alias) => `[${alias}, ${alias}]`)],
    ['deep values', chain(200, (alias) => `[${alias}]`)],
    ['long strings', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a, '.repeat(1000)}]`],
  ])('refuse aliases that stand for %s, which the tree never expands', (_, text) => {
    expect(() => readDocument(text)).toThrow(LimitError);
    expect(parseTree(text).childrenOf([]).length).toBeGreaterThan(1);
  });
});
