import { describe, expect, it } from 'vitest';
import { LineIndex } from '../syntax/lines.js';
import { applyEdits } from '../edit/text-edits.js';
import { readDocument } from '../read.js';

/** The text, the line to edit, words of the message, and the text after the fix if there is one. */
const mistakes: [string, number, string, string?][] = [
  ['a:\n\tb:\n\t\tc: 1\n\td: 2\n', 2, 'Use spaces', 'a:\n  b:\n    c: 1\n  d: 2\n'],
  ['a:\n  b:\n\tc: 1\n', 3, 'Use spaces'],
  ['a: "1"\r\n\t\r\nb:\r\n-\tc\r\n', 2, 'Use spaces', 'a: "1"\r\n\r\nb:\r\n- c\r\n'],
  ['a: "s3cret\nb: 1\nc: "d"\n', 1, 'never closed', 'a: "s3cret"\nb: 1\nc: "d"\n'],
  ["z: 0\na: 's3cret\nb: 1\n", 2, 'never closed', "z: 0\na: 's3cret'\nb: 1\n"],
  ['a: "s3cret\'\nb: 1\n', 1, 'never closed'],
  ['a: ["b", "s3cret]\nc: "d"\n', 1, 'quote is never closed'],
  ['a: [b, c\nd: [e]\n', 1, 'bracket is never closed', 'a: [b, c]\nd: [e]\n'],
  ['a: [b, c}\n', 1, 'bracket is never closed'],
  ['{\n  "a": {\n    "b": 1,\n  "c": 2\n}\n', 2, 'bracket is never closed'],
  ['{\n  "a": 1\n  "b": 2\n}\n', 2, 'need commas'],
  ['{\n  "a": "s3cret,\n  "b": 2\n}\n', 2, 'quote is never closed'],
  ['{\n  "a": "b" // c\n}\n', 2, 'JSON has none'],
  ['a: 1\nb:s3cret\nc: 2\n', 2, 'Add the space', 'a: 1\nb: s3cret\nc: 2\n'],
  ['a:\n- b:s3cret\n  c: 2\n', 2, 'Add the space', 'a:\n- b: s3cret\n  c: 2\n'],
  ['a:\n-b: 1\n-c\n', 3, 'Add the space', 'a:\n-b: 1\n- c\n'],
  ['a: 1\n"b":2\n', 2, 'Add the space', 'a: 1\n"b": 2\n'],
  ['a: 1\nspec\n  c: 2\n', 2, 'Add the colon', 'a: 1\nspec:\n  c: 2\n'],
  ['a:\n  spec\n    c: 2\n', 2, 'Add the colon', 'a:\n  spec:\n    c: 2\n'],
  ['a: 1\nb=s3cret\n', 2, 'Add the colon'],
  ['a: echo "s3cret: b" # c\n', 1, 'inside a value', 'a: \'echo "s3cret: b"\' # c\n'],
  ['limits: cpu: 1\n', 1, 'a line of its own'],
  ['a: s3cret\n  b: 1\n', 2, 'already has a value'],
  ['a: │\n  b: 1\n', 1, 'stray symbol'],
  ['a: - b\n', 1, 'next line'],
  ['a:\n  "b"\n  "c"\nd: 1\n', 2, 'to make a list'],
  ['a: "b" s3cret\n', 1, 'one pair of quotes'],
  ['a:\n- *\n', 2, 'starts with "*"', 'a:\n- "*"\n'],
  ['a: [*.example.com, b]\n', 1, 'starts with "*"', 'a: ["*.example.com", b]\n'],
  ['a: @s3cret\n', 1, 'starts with "@"', 'a: "@s3cret"\n'],
  ['a: >=1.2\n', 1, 'starts with ">"', 'a: ">=1.2"\n'],
  ['a: | s3cret\n', 1, 'next line'],
  ['a: 1\nb: *s3cret\n', 2, 'names no anchor'],
  ['a: &x [*x]\n', 1, 'never end'],
  ['a: {{nodepool-name}}-b # c\n', 1, 'map inside a map', 'a: "{{nodepool-name}}-b" # c\n'],
  ['a: [{{pool}}, b]\n', 1, 'map inside a map', 'a: ["{{pool}}", b]\n'],
  ['a: [http://b?s3cret]\n', 1, 'Inside brackets', 'a: ["http://b?s3cret"]\n'],
  ['a: 1\nb: "C:\\s3cret"\n', 2, 'Double the backslash'],
  ['a: 1\nb: .inf\n', 2, 'infinity'],
  ['a: 1\n~: b\n', 2, 'JSON key'],
  ['a: 1\n: b\n', 2, 'JSON key'],
  ['a: 1\nb: !!int s3cret\n', 2, 'fit this tag'],
  ['a: 1\nb: \x1b[0m\n', 2, 'U+001B'],
  ['a:\n\u00A0 b: 1\n\u00A0\u00A0c: 2\n', 2, 'U+00A0', 'a:\n  b: 1\n  c: 2\n'],
  ['a: 1\nb:\u00A0s3cret\nc: 2\n', 2, 'U+00A0', 'a: 1\nb: s3cret\nc: 2\n'],
  ['a: 1\n\uFEFFb: 2\n', 2, 'U+FEFF', 'a: 1\nb: 2\n'],
  ['a:\n– b: 1\n  c: 2\n', 2, 'typographic dash', 'a:\n- b: 1\n  c: 2\n'],
  ['a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> topic\n', 2, 'merge conflict'],
  ['a: 1\n{{- if .Values.b }}\nb: 1\n{{- end }}\n', 2, 'helm template'],
  ['{\n  "a": 1, // s3cret\n  "b": 2\n}\n', 2, 'JSON has none'],
  ['```yaml\na: 1\n```\n', 1, 'code fence'],
  ['----\na: 1\n', 1, 'separator', '---\na: 1\n'],
  ['%YAML 1.2\n', 1, 'directives'],
  [' a: 1\nb: 2\n', 1, 'first line'],
  ['a:\n    b: "1"\n  c: 2\n', 3, 'line up'],
];

describe('a syntax error', () => {
  it.each(mistakes)('%j is one finding on line %i', (text, line, words, repaired) => {
    const { value, findings } = readDocument(text);
    expect(value).toBeUndefined();
    expect(findings).toHaveLength(1);
    const { message, span, fix } = findings[0]!;
    expect(message).toContain(words);
    expect(message).not.toContain('s3cret');
    expect(new LineIndex(text).positionAt(span.start).line).toBe(line);
    expect(fix && applyEdits(text, fix.edits)).toBe(repaired);
  });
});

describe('text that only looks suspicious', () => {
  it.each([
    'a: "{{ .Values.b }}"\nb: c-{{nodepool}}\n',
    'a: |\n  {{- if .b }}\n  <<<<<<< c\n  \td: "e\n  “f”\n',
    'a: He said “no” – twice\u00A0; why?\n',
    'a: first\n  – second\n# “c”\n',
    'a: [\n  b,\n]\nc:\t[d]\n...\n',
  ])('%j is silent', (text) => {
    expect(readDocument(text).findings).toEqual([]);
  });
});
