import fc from 'fast-check';
import type { Json } from '../../model/index.js';

const keys = fc.constantFrom('a', 'b', 'c', 'name', 'on', '1', 'a b', 'x/y', '__proto__', '<<');
const texts = [
  '',
  'v',
  'yes',
  '010',
  'a: b',
  ' s ',
  "it's",
  '"q"',
  'a,b',
  '# c',
  '-',
  'é😀',
  'l1\nl2\n',
  'l\n\n',
  ' l\nm',
];

export const values: fc.Arbitrary<Json> = fc.letrec<{ value: Json }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom<Json>(null, true, 0, -1.5, 80, ...texts),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(fc.tuple(keys, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
  ),
})).value;

type Written = { scalar: string } | { items: Written[]; keys?: string[]; form: number };

const writtenKeys = fc.constantFrom(
  'a',
  'b',
  'c',
  'd',
  'name',
  'on',
  '0x1',
  '"e"',
  "'f g'",
  '__proto__',
);
const ordinary = [
  'v',
  'two words',
  'yes',
  '0644',
  '1e3',
  '~',
  '',
  '"q"',
  "'s'",
  '{}',
  '[]',
  '"a # b"',
  'é😀',
];
const unusual = [
  '&x 1',
  '*x',
  '&m {a: 1, z: 2}',
  '*m',
  '!!str 1',
  '|\n>l\n># t',
  '>-\n>l\n>m',
  '|+\n>l\n',
  'p\n>q',
  '"p\nq"',
];

const written = (scalars: string[]) =>
  fc.letrec<{ node: Written; collection: Written; map: Written }>((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.record({ scalar: fc.constantFrom(...scalars) }),
      tie('map'),
      tie('collection'),
    ),
    collection: fc.record({
      items: fc.array(tie('node'), { minLength: 1, maxLength: 3 }),
      form: fc.nat(15),
    }),
    map: fc
      .tuple(
        fc.array(fc.tuple(writtenKeys, tie('node')), { minLength: 1, maxLength: 4 }),
        fc.nat(15),
      )
      .map(([pairs, form]) => ({
        keys: pairs.map(([key]) => key),
        items: pairs.map(([, item]) => item),
        form,
      })),
  })).map;

function flow(node: Written, margin: string): string {
  if ('scalar' in node) return /^$|\n>/.test(node.scalar) ? 'v' : node.scalar;
  const inner = `${margin}  `;
  const members = node.items.map(
    (item, i) => (node.keys ? `${node.keys[i]}: ` : '') + flow(item, inner),
  );
  const [open, close] = node.keys ? '{}' : '[]';
  const comma = node.form & 4 ? ',' : '';
  if (node.form & 2) return `${open}${members.join(', ')}${comma}${close}`;
  return `${open}\n${inner}${members.join(`, # note\n${inner}`)}${comma}\n${margin}${close}`;
}

/** What follows a colon or dash at `margin`. */
function block(node: Written, margin: string, afterDash: boolean): string {
  if ('scalar' in node) {
    const note = node.scalar.length % 2 === 1 && !node.scalar.includes('\n') ? ' # note' : '';
    return `${node.scalar && ' '}${node.scalar.replaceAll('\n>', `\n${margin}  `)}${note}`;
  }
  if (node.form >= 8 && node.form % 2 === 1) return ` ${flow(node, `${margin} `)}`;
  if (afterDash && node.form !== 0) return ` ${members(node, `${margin}  `)}`;
  const flush = !afterDash && !node.keys && node.form & 1;
  const inner = margin + (flush ? '' : ' '.repeat(node.form & 2 ? 4 : 2));
  return `${node.form & 4 ? ' # note' : ''}\n${inner}${members(node, inner)}`;
}

function members(node: Exclude<Written, { scalar: string }>, margin: string): string {
  const merge = node.keys && node.form === 14 ? ['<<: {a: 1, z: 2}'] : [];
  const lines = node.items.map(
    (item, i) => (node.keys ? `${node.keys[i]}:` : '-') + block(item, margin, !node.keys),
  );
  return [...lines.slice(0, 1), ...merge, ...lines.slice(1)].join(
    node.form === 6 ? `\n\n${margin}# note\n${margin}` : `\n${margin}`,
  );
}

const yaml = fc.oneof(
  written(ordinary).map((root) => members(root as never, '')),
  written([...ordinary, ...unusual]).map(
    (root) => `x: &x 0\nm: &m {b: 3}\n${members(root as never, '')}`,
  ),
);
const json = fc
  .tuple(values, values, fc.constantFrom(0, 2, '\t'))
  .map(([a, b, indent]) => JSON.stringify({ a, b }, undefined, indent));

/** Documents in block style, flow style and JSON, with comments, anchors and either line end. */
export const documents = fc
  .tuple(
    fc.oneof({ arbitrary: yaml, weight: 4 }, json),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('\n', ''),
  )
  .map(([text, lineBreak, end]) => (text + end).replaceAll('\n', lineBreak));

const slips = [...' \n\t"\'[]{},:-#&*!|>?%@\\\u00A0', ': ', '- ', '  ', '\n...\n', ''];

/** The same texts, with a few characters typed or lost. */
export function mistyped(texts: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const slip = fc.tuple(fc.nat(9999), fc.nat(1), fc.constantFrom(...slips));
  return fc
    .tuple(texts, fc.array(slip, { minLength: 1, maxLength: 2 }))
    .map(([text, edits]) =>
      edits
        .reduce(
          (characters, [at, lost, typed]) =>
            characters.toSpliced(at % characters.length, lost, typed),
          [...text],
        )
        .join(''),
    );
}

export const mistypedDocuments = mistyped(documents);
