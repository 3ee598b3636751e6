import { isList, isObject, type Path, setOwn, valueAt } from '@yurt-toolkit/core/model';
import fc from 'fast-check';
import { pathsIn } from '../../packages/core/src/testing/paths.js';
import type { Loose } from '../oracle/seeds.js';
import { numbers, quantities, strings } from '../oracle/values.js';

export const awkwardWords = fc.constantFrom(
  ...['__proto__', 'constructor', 'prototype', 'toString', 'hasOwnProperty', 'length', 'toJSON'],
  ...['', ' ', '-', '0', '-1', '01', '~', '~1', 'a/b', '*', '-east', '$&', '{{nodepool-name}}'],
  ...['$patch', 'delete', 'replace', '$retainKeys', '$setElementOrder/containers'],
  ...['name', 'web', 'app', 'spec', 'metadata', 'labels', 'containers', 'east', 'true'],
  ...['a\nb', '\u001b[2J', '\u202e', '\0', '\ud800', '😀', '<a>', 'x'.repeat(300)],
);

const scalars = fc.oneof(
  awkwardWords,
  fc.constantFrom(...strings, ...quantities),
  fc.constantFrom(...numbers, 1.5, 1e21, 2 ** 53),
  fc.constantFrom(null, true, false),
);

export const anyValues: fc.Arbitrary<Loose> = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: scalars, weight: 3 },
    fc.array(tie('value'), { maxLength: 2 }),
    fc.array(fc.tuple(awkwardWords, tie('value')), { maxLength: 2 }).map(Object.fromEntries),
  ),
})).value;

export function pick<T>(items: readonly T[], number: number): T {
  return items[number % items.length]!;
}

/** Unlike `structuredClone`, it parts values that were shared. */
export function copyOf<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

const change = fc.record({
  action: fc.constantFrom('set', 'retype', 'retype', 'remove', 'rename', 'add', 'borrow'),
  at: fc.nat(),
  from: fc.nat(),
  word: awkwardWords,
  value: anyValues,
});
type Change = typeof change extends fc.Arbitrary<infer T> ? T : never;

/** Values with a few parts replaced, lost, renamed, repeated or taken from elsewhere in them. */
export function mutated<T>(originals: fc.Arbitrary<T>, maxLength = 3): fc.Arbitrary<T> {
  return fc.tuple(originals, fc.array(change, { maxLength })).map(([original, changes]) => {
    const value = copyOf(original);
    for (const each of changes) carryOut(value, each);
    return value;
  });
}

function carryOut(root: unknown, { action, at, from, word, value }: Change): void {
  const paths = pathsIn(root);
  if (paths.length === 0) return;
  const path = pick(paths, at);
  const parent: Loose = valueAt(root, path.slice(0, -1));
  const step = String(path.at(-1));
  const old = parent[step];
  if (action === 'set') setOwn(parent, step, copyOf(value));
  else if (action === 'borrow') setOwn(parent, step, copyOf(valueAt(root, pick(paths, from))));
  else if (action === 'retype') setOwn(parent, step, ofSameType(old, word, from));
  else if (isList(parent)) parent.splice(Number(step), 1, ...(action === 'add' ? twice(old) : []));
  else {
    if (action !== 'add') Reflect.deleteProperty(parent, step);
    if (action !== 'remove') setOwn(parent, word, copyOf(old));
  }
}

function twice(value: unknown): unknown[] {
  return [value, copyOf(value)];
}

/** Such a value gets past the structure check, to the rules. */
function ofSameType(old: unknown, word: string, number: number): unknown {
  if (typeof old === 'string') return number % 2 === 0 ? word : pick(strings, number >> 1);
  if (typeof old === 'number') return pick(numbers, number);
  if (typeof old === 'boolean') return !old;
  return isList(old) ? [] : {};
}

/** The deepest paths at which two values differ. A list that changed its length counts whole. */
export function differences(left: unknown, right: unknown, path: Path = []): Path[] {
  let steps: Path;
  if (isList(left) && isList(right) && left.length === right.length) steps = [...left.keys()];
  else if (isObject(left) && isObject(right)) steps = Object.keys({ ...left, ...right });
  else return left === right ? [] : [path];
  return steps.flatMap((step) =>
    differences(valueAt(left, [step]), valueAt(right, [step]), [...path, step]),
  );
}
