import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseAnyNodes, parseNodes } from '../locate/parse.js';
import { readAnyYaml } from './document.js';
import { readEverydayYaml } from './everyday.js';
import { documents, mistyped } from './testing/documents.js';

const manifest = `# A comment
apiVersion: apps/v1
metadata:
  name: web   # another
  labels:
    app.kubernetes.io/version: "1.2"

spec:
  replicas: 0x10
  paused: off
  nothing:
  containers:
  - name: a b:c#d
    args: ["--port=80", -v, 'x, y', 1.5]
    env: []
    resources: {}
  -   ports:
        - 80
        - ~
      image: example.com:5000/web@sha256:ab
`;

/** Says whether the quick reader took the text. */
function expectAgreement(text: string): boolean {
  const value = readEverydayYaml(text);
  if (value === undefined) return false;
  const full = readAnyYaml(text);
  expect(full).toEqual({ value, findings: [] });
  expect(JSON.stringify(value)).toBe(JSON.stringify(full.value));
  expect(parseNodes(text)).toEqual(parseAnyNodes(text));
  return true;
}

describe('readEverydayYaml', () => {
  it.each([manifest, manifest.replaceAll('\n', '\r\n'), manifest.trimEnd()])(
    'takes an ordinary manifest, whatever its line ends',
    (text) => expect(expectAgreement(text)).toBe(true),
  );

  it.each([
    'a: 1\na: 2\n',
    'on: 1\n',
    'a: b\n  c\n',
    'a: .inf\n',
    'a: "\\n"\n',
    "a: 'it''s'\n",
    'a: b: c\n',
    'a:\n  - b\n c: d\n',
    'a: b\u00a0\n',
    '__proto__: {}\n',
  ])('leaves %j to the full reader', (text) => expect(readEverydayYaml(text)).toBeUndefined());

  it('agrees with the full readers on the value and the positions of whatever it takes', () => {
    const numRuns = 3000;
    const texts = fc.oneof(documents, mistyped(documents), mistyped(fc.constant(manifest)));
    let taken = 0;
    const property = fc.property(texts, (text) => {
      if (expectAgreement(text)) taken++;
    });
    fc.assert(property, { seed: 9, numRuns });
    expect(taken).toBeGreaterThan(numRuns / 20);
  });
});
