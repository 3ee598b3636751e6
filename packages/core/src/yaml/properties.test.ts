import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Change, type Json, setOwn, valueAt } from '../model/index.js';
import { pathsIn } from '../testing/paths.js';
import { readDocument } from './read.js';
import { documents, mistypedDocuments, values } from './testing/documents.js';
import { valueOf } from './syntax/values.js';
import { applyEdits } from './edit/text-edits.js';
import { parseTree } from './tree.js';

const runs = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
const same = (left: unknown, right: unknown) => expect(sorted(left)).toBe(sorted(right));
const sorted = (value: unknown) =>
  JSON.stringify(value, (_, item) =>
    item?.constructor === Object
      ? { map: Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)) }
      : item,
  );

const wishes = fc.record({
  action: fc.constantFrom('set', 'add', 'remove', 'rename', 'wrap-in-list'),
  pick: fc.nat(),
  value: values,
  key: fc.constantFrom('new', 'off', 'n: k'),
});

/** Carries out a wish on the value, and gives the change that should do the same to the text. */
function carryOut(
  root: Json,
  { action, pick, value, key }: typeof wishes extends fc.Arbitrary<infer W> ? W : never,
): Change[] {
  const paths = pathsIn(root);
  const path = paths[pick % paths.length];
  if (path === undefined) return [];
  const parent = valueAt(root, path.slice(0, -1)) as Record<string, Json>;
  const step = String(path.at(-1));
  const old = parent[step]!;
  const isList = Array.isArray(parent);
  if (action === 'set' || action === 'wrap-in-list') {
    setOwn(parent, step, action === 'set' ? structuredClone(value) : [old]);
    return [{ action, path, value }];
  }
  if (action === 'add') {
    const added = isList ? parent.length : key;
    parent[added] = structuredClone(value);
    return [{ action: 'set', path: [...path.slice(0, -1), added], value }];
  }
  if (action === 'rename' && (isList || key in parent)) return [];
  if (isList) parent.splice(Number(step), 1);
  else Reflect.deleteProperty(parent, step);
  if (action === 'rename') parent[key] = old;
  return [{ action, path, key }];
}

describe('the tree', () => {
  it('holds the same values as the reader, at spans within one line', () => {
    fc.assert(
      fc.property(fc.oneof(documents, mistypedDocuments), (text) => {
        const { value } = readDocument(text);
        fc.pre(value !== undefined);
        const tree = parseTree(text);
        same(valueOf(tree.nodeAt([])!), value);
        for (const path of pathsIn(value)) {
          const { start, end } = tree.spanOf(path);
          expect(text.slice(start, end)).toMatch(/^\S[^\r\n]*$|^\u00A0/);
        }
      }),
      runs,
    );
  });

  it('survives any slip, which gets one finding inside the text', () => {
    fc.assert(
      fc.property(mistypedDocuments, fc.nat(200), (text, offset) => {
        const tree = parseTree(text);
        expect(tree.spanOf(tree.spotAt(offset).path).end).toBeLessThanOrEqual(text.length);
        const { value, findings } = readDocument(text);
        if (value !== undefined) return;
        expect(findings).toHaveLength(1);
        expect(text.slice(findings[0]!.span.start, findings[0]!.span.end)).not.toBe('');
      }),
      runs,
    );
  });
});

describe('edits', () => {
  it('change the values at their targets and nothing else', () => {
    fc.assert(
      fc.property(documents, fc.array(wishes, { minLength: 1, maxLength: 3 }), (text, wished) => {
        const { value } = readDocument(text);
        fc.pre(value !== undefined);
        const edits = parseTree(text).editsFor(wished.flatMap((wish) => carryOut(value!, wish)));
        if (edits === undefined) {
          // Only anchors, merges and scalars over several lines can stand in an edit's way.
          expect(text + JSON.stringify(wished)).toMatch(/[&|>]|<<|"p|l\d?\\n/);
          return;
        }
        const edited = applyEdits(text, edits);
        same(readDocument(edited).value, value);
        if (text.includes('\r\n')) expect(edited).not.toMatch(/(?<!\r)\n/);
        if (text.startsWith('{')) same(JSON.parse(edited), value);
      }),
      runs,
    );
  });

  it('remove a repeated key without changing any value', () => {
    fc.assert(
      fc.property(documents, (text) => {
        const { value, findings } = readDocument(text);
        for (const { fix } of findings) {
          if (fix) same(readDocument(applyEdits(text, fix.edits)).value, value);
        }
      }),
      runs,
    );
  });
});
