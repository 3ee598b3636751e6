import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { editsOf } from './status.js';

const edits = (old: unknown, value: unknown) => editsOf('/list', old, value, (field) => field);

function patched(old: readonly number[], value: readonly number[]): unknown {
  const list = [...old];
  for (const { op, path, value: item } of edits(old, value)) {
    if (path === '/list') return item;
    const added = op === 'remove' ? [] : [item as number];
    list.splice(Number(path.split('/')[2]), op === 'add' ? 0 : 1, ...added);
  }
  return list;
}

describe('the edits of a status', () => {
  it('turn any list into any other', () => {
    const lists = fc.array(fc.nat(3), { maxLength: 80, size: 'max' });
    const property = fc.property(lists, lists, (old, value) => {
      expect(patched(old, value)).toEqual(value);
    });
    fc.assert(property, { seed: 1 });
  });

  it('name only the pool that changed, came or went', () => {
    const pools = Array.from({ length: 1000 }, (_, index) => index);
    expect(edits(pools, pools.with(7, -1))).toEqual([
      { op: 'replace', path: '/list/7', value: -1 },
    ]);
    expect(edits(pools, pools.toSpliced(7, 0, -1))).toEqual([
      { op: 'add', path: '/list/7', value: -1 },
    ]);
    expect(edits(pools, pools.toSpliced(7, 1))).toEqual([{ op: 'remove', path: '/list/7' }]);
  });

  it('are none for what the CRD would drop', () => {
    const stored = (list) => list.map(({ name }) => ({ name }));
    expect(editsOf('/list', [{ name: 'a' }], [{ name: 'a', ready: 1 }], stored)).toEqual([]);
  });
});
