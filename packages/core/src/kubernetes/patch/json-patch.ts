import type { Shape } from '@yurt-toolkit/schemas';
import {
  count,
  isList,
  isObject,
  ownValue,
  type Path,
  quote,
  setKey,
  suggest,
} from '../../model/index.js';
import { goField } from './go-encoding.js';
import { formatPointer, type Pointer } from './pointer.js';
import { childShape, combine } from './steps.js';

export interface Operation {
  readonly action: 'add' | 'remove' | 'replace';
  readonly pointer: Pointer;
  /** Null and undefined leave a field unset, as decoding would. */
  readonly value: unknown;
}

/** What an operation did. Inserting or removing a list's item moves the items after it. */
export interface Edit {
  readonly action: 'set' | 'insert' | 'remove';
  readonly path: Path;
  /** The value that was at `path` before. */
  readonly displaced: unknown;
}

export interface PatchFailure {
  readonly message: string;
  /** The fields of the operation to change, where it is plain what was meant. */
  readonly meant?: { readonly operation?: 'add'; readonly path: string; readonly value?: unknown };
}

type Outcome<T> =
  { readonly document: T; readonly edit: Edit } | { readonly failure: PatchFailure };

/**
 * Applies one RFC 6902 operation, copying only the containers on its path. As in the library that
 * OpenYurt uses, `replace` may set a key that is absent, and a negative index counts from the end.
 * `encoded` is the document before the first operation, if Go encoded it then: its empty lists, maps
 * and zero values are absent, while those that operations have made are not.
 * `copies` gathers the containers that were copied, and those in it are changed in place: a long
 * series of operations would otherwise copy a growing list each time.
 */
export function applyOperation<T>(
  document: T,
  operation: Operation,
  encoded?: T,
  copies?: Set<unknown>,
): Outcome<T> {
  const { steps, root } = operation.pointer;
  const path: (string | number)[] = [];
  const parents: (unknown[] | Record<string, unknown>)[] = [];
  let node: unknown = document;
  let original: unknown = encoded;
  let shape: Shape | undefined = root;
  for (const step of steps) {
    const depth = path.length;
    if (isList(node)) {
      const inserts = operation.action === 'add' && depth === steps.length - 1;
      const index = indexIn(node.length + (inserts ? 1 : 0), step === '-' && inserts ? '-1' : step);
      if (index === undefined) return { failure: missingItem(operation, depth, node) };
      parents.push(node);
      path.push(index);
      node = node[index];
      original = isList(original) ? original[index] : undefined;
    } else if (isObject(node)) {
      parents.push(node);
      path.push(step);
      original = isObject(original) ? ownValue(original, step) : undefined;
      node = readKey(node, step, shape, original);
    } else {
      return { failure: missingKey(operation, depth - 1, parents.at(-1)) };
    }
    shape = childShape(shape, step);
  }
  if (operation.action === 'remove' && node === undefined) {
    return { failure: missingKey(operation, steps.length - 1, parents.at(-1)) };
  }
  let value = operation.action === 'remove' ? undefined : (operation.value ?? undefined);
  const writesItem = operation.action !== 'remove' && isList(parents.at(-1));
  // Go decodes a null item as an empty struct.
  if (writesItem && encoded !== undefined && shape?.type === 'object') value ??= {};
  let action: Edit['action'] = value === undefined ? 'remove' : 'set';
  if (writesItem && operation.action === 'add') action = 'insert';
  const edit = { action, path, displaced: node };
  return { document: rebuild(parents, edit, value, copies) as T, edit };
}

function readKey(
  object: Record<string, unknown>,
  key: string,
  shape: Shape | undefined,
  encoded: unknown,
): unknown {
  const value = ownValue(object, key);
  if (shape?.type !== 'object' || (value !== undefined && value !== encoded)) return value;
  return goField(shape, key, value) ?? undefined;
}

function indexIn(length: number, step: string): number | undefined {
  if (!/^-?\d+$/.test(step)) return undefined;
  const written = Number(step);
  const index = written < 0 ? length + written : Math.abs(written);
  return index >= 0 && index < length ? index : undefined;
}

function rebuild(
  parents: readonly (unknown[] | Record<string, unknown>)[],
  { action, path }: Edit,
  value: unknown,
  copies: Set<unknown> | undefined,
): unknown {
  let child = value;
  for (let depth = parents.length - 1; depth >= 0; depth--) {
    const parent = parents[depth] ?? [];
    const step = path[depth];
    const copy = copies?.has(parent) ? parent : shallowCopy(parent);
    copies?.add(copy);
    if (!isList(copy)) setKey(copy, step as string, child);
    else if (depth < parents.length - 1 || action === 'set') copy[step as number] = child;
    else if (action === 'remove') copy.splice(step as number, 1);
    else if (child !== undefined) copy.splice(step as number, 0, child);
    child = copy;
  }
  return child;
}

function shallowCopy(container: unknown[] | Record<string, unknown>): typeof container {
  return isList(container) ? container.slice() : combine(container);
}

function missingItem(operation: Operation, depth: number, list: unknown[]): PatchFailure {
  const { steps } = operation.pointer;
  const step = steps[depth] ?? '';
  const listPath = quote(formatPointer(steps.slice(0, depth)));
  const named = list.findIndex((item) => isObject(item) && item.name === step);
  if (named >= 0) {
    const path = formatPointer(steps.with(depth, String(named)));
    const message = `A patch path finds a list's item by position, not by name. Write ${quote(path)}.`;
    return { message, meant: { path } };
  }
  if (step === '-') {
    const message = `"-" is the place after the last item of ${listPath}, so it can only end the path of an add. Use the item's position, from 0.`;
    return { message };
  }
  const cause = `${listPath} has ${count(list.length, 'item')}, so there is no item ${quote(step)}.`;
  return { message: `${cause} Positions count from 0; to append, add at "-".` };
}

function missingKey(operation: Operation, depth: number, parent: unknown): PatchFailure {
  const { steps, root } = operation.pointer;
  const missing = formatPointer(steps.slice(0, depth + 1));
  if (operation.action === 'remove') {
    const likely = isObject(parent) ? suggest(steps[depth] ?? '', Object.keys(parent)) : undefined;
    const advice =
      likely === undefined || likely.word === steps[depth]
        ? 'Delete the patch, or correct its path.'
        : `Did you mean ${quote(likely.word)}?`;
    const message = `${quote(missing)} does not exist, so there is nothing to remove. ${advice}`;
    return { message };
  }
  const cause = `${quote(missing)} does not exist, and a patch does not create the steps of its path.`;
  const shape = steps.slice(0, depth + 1).reduce<Shape | undefined>(childShape, root);
  const value = nest(steps.slice(depth + 1), shape, operation.value);
  if (value === undefined) return { message: `${cause} Add it first, or correct the path.` };
  const form = isList(value) ? 'list' : 'map';
  const message = `${cause} Add it whole: use that path, with a ${form} as the value.`;
  return { message, meant: { operation: 'add', path: missing, value } };
}

/** The value that holds only `leaf`, at `steps`; undefined if they pass through a list's item. */
function nest(steps: readonly string[], shape: Shape | undefined, leaf: unknown): unknown {
  const [step, ...rest] = steps;
  if (step === undefined) return leaf;
  if (shape?.type === 'array') {
    const appends = rest.length === 0 && (step === '-' || step === '0');
    return appends && leaf !== undefined ? [leaf] : undefined;
  }
  const inner = nest(rest, childShape(shape, step), leaf);
  return inner === undefined ? undefined : { [step]: inner };
}
