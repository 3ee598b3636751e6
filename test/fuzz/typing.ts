import { isList, isObject } from '@yurt-toolkit/core/model';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { mistakesIn } from '../../packages/core/src/schema/indentation/testing/mistakes.js';
import { valuesIn } from './corpus.js';
import { pick } from './values.js';

type Slip = (text: string, number: number) => string;

/** Changes one of the places that match. */
function at(pattern: RegExp, ...changes: (string | ((found: string) => string))[]): Slip[] {
  return changes.map((change) => (text, number) => {
    const match = pick([...text.matchAll(pattern)], number);
    if (match === undefined) return text;
    const typed = typeof change === 'string' ? change.replaceAll('…', match[0]) : change(match[0]);
    return text.slice(0, match.index) + typed + text.slice(match.index + match[0].length);
  });
}

const misindent: Slip = (text, number) => {
  const documents = text.split(/(?<=^---\r?\n)/m);
  const index = number % documents.length;
  const mistake = pick(mistakesIn(documents[index]!), number >> 4);
  const lines = documents[index]!.split('\n');
  return documents.with(index, (mistake?.apply(lines) ?? lines).join('\n')).join('');
};

const misspellings = at(
  /[a-z]{3,}/gi,
  (word) => word.slice(0, -1),
  (word) => word[0]! + word[2]! + word[1]! + word.slice(3),
  (word) => word[0]!.toUpperCase() + word.slice(1),
  (word) => word.toLowerCase(),
  (word) => word.replaceAll(/\B[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
  '…s',
);
const wrongValues = at(
  /(?<=[:-] )[^\s#&*{[][^\r\n,]*/g,
  ...['"…"', '[…]', '“…”', '… ', '…,', '', 'yes', '0644', '1.10', '512mb', '__proto__', '{{ … }}'],
  (value) => value.replaceAll(/["']/g, ''),
  (value) => value.toUpperCase(),
);
const wrongLines = [
  ...at(/^.*\r?\n/gm, '', '……', '#…', '…\t\n', '…---\n'),
  ...at(/^(.*\r?\n){2}/gm, (two) => two.replace(/(.*\r?\n)(.*\r?\n)/, '$2$1')),
];
const wrongCharacters = [
  ...at(/: /g, ':', ' ', '：', ' = ', ':\u00a0', ':\t'),
  ...at(/- /g, '-', '– ', '* ', '-\t'),
  ...at(/ {2}/g, '\t', '\u00a0\u00a0', '\u3000'),
  ...at(/[^]/g, '', ...[...'"\'[]{},:#&*!|>%@\\\u200b\ufeff\0\r'].map((typed) => `…${typed}`)),
];

/** One thing that people get wrong as they type or paste. */
export const slips: fc.Arbitrary<(text: string) => string> = fc
  .tuple(
    fc.oneof(
      ...[[misindent], misspellings, misspellings, wrongValues, wrongLines, wrongCharacters].map(
        (sort) => fc.constantFrom(...sort),
      ),
    ),
    fc.nat(),
  )
  .map(
    ([slip, number]) =>
      (text) =>
        slip(text, number),
  );

/** Makes equal maps and lists one object, which is then written once, with an anchor. */
function shared(value: unknown, seen: Map<string, unknown>): unknown {
  if (!isList(value) && !isObject(value)) return value;
  const json = JSON.stringify(value);
  if (!seen.has(json)) {
    const members = Object.entries(value).map(([key, item]) => [key, shared(item, seen)]);
    seen.set(json, isList(value) ? members.map(([, item]) => item) : Object.fromEntries(members));
  }
  return seen.get(json);
}

function rewritten(write: (value: unknown) => string) {
  return (text: string) => {
    const values = valuesIn(text);
    return values.includes(undefined) ? text : values.map(write).join('---\n');
  };
}

/** The same values, as other people and programs write them. */
export const styles: fc.Arbitrary<(text: string) => string> = fc.constantFrom(
  (text: string) => text,
  (text: string) => text.replaceAll(/\r?\n/g, '\r\n'),
  (text: string) => text.trimEnd(),
  rewritten((value) => stringify(shared(value, new Map()), { version: '1.1', indentSeq: false })),
  rewritten((value) => stringify(value, { version: '1.1', collectionStyle: 'flow' })),
  rewritten((value) => `${JSON.stringify(value, undefined, 2)}\n`),
);
