import type { Field, Shape } from '@yurt-toolkit/schemas';
import { isList, isObject, ownValue, type Path, quote, setKey, setOwn } from '../../model/index.js';
import {
  deletionPrefix,
  fieldOf,
  hasStrategy,
  identityOf,
  isDirective,
  orderPrefix,
  patchDirective,
} from './directives.js';
import { orderMerged, placesAfterDeletion, positionsIn } from './list-order.js';
import { childShape } from './steps.js';

type Fields = Record<string, unknown>;

interface MergeFailure {
  /** Leads into the patch. */
  readonly path: Path;
  readonly message: string;
}

class Refusal extends Error implements MergeFailure {
  readonly path: Path;

  constructor(path: Path, message: string) {
    super(message);
    this.path = path;
  }
}

/** Applies a strategic merge patch. What the patch leaves alone is shared with the original. */
export function strategicMerge<T extends object>(
  original: T,
  patch: Fields,
  shape: Shape,
): { readonly document: T } | { readonly failure: MergeFailure } {
  try {
    return { document: mergeMap(original as Fields, patch, shape, []) as T };
  } catch (error) {
    if (error instanceof Refusal) return { failure: { path: error.path, message: error.message } };
    throw error;
  }
}

function mergeMap(original: Fields, patch: Fields, shape: Shape | undefined, path: Path): Fields {
  const directive = patchDirective(patch);
  if (directive === 'delete') return {};
  if (directive === 'replace') return asNewFields(patch);
  if (directive !== undefined) throw unknownDirective(path);

  const merged = retained(original, patch, path);
  for (const [key, value] of Object.entries(patch)) {
    if (isDirective(key)) continue;
    const field = fieldOf(shape, key);
    const result = mergeValue(ownValue(merged, key), value, field, [...path, key]);
    setKey(merged, key, result);
  }
  for (const key of Object.keys(patch)) {
    if (key.startsWith(deletionPrefix)) deleteScalars(merged, patch, key, path);
    if (key.startsWith(orderPrefix)) setOrder(merged, original, patch, key, shape, path);
  }
  return merged;
}

function mergeValue(old: unknown, patch: unknown, field: Field | undefined, path: Path): unknown {
  if (isObject(old) && isObject(patch) && !hasStrategy(field, 'replace')) {
    return mergeMap(old, patch, field?.shape, path);
  }
  if (isList(old) && isList(patch) && field !== undefined && hasStrategy(field, 'merge')) {
    return mergeList(old, patch, field, path);
  }
  return asNew(patch);
}

/** Part of a patch that has nothing to merge with: its deletions and directives have no effect. */
function asNew(value: unknown): unknown {
  if (isList(value)) {
    return value.filter((item) => item !== null && patchDirective(item) === undefined).map(asNew);
  }
  if (!isObject(value)) return value ?? undefined;
  return patchDirective(value) === 'delete' ? undefined : asNewFields(value);
}

function asNewFields(patch: Fields): Fields {
  const fields: Fields = {};
  for (const [key, value] of Object.entries(patch)) {
    const kept = isDirective(key) ? undefined : asNew(value);
    if (kept !== undefined) setOwn<unknown>(fields, key, kept);
  }
  return fields;
}

function retained(original: Fields, patch: Fields, path: Path): Fields {
  if (ownValue(patch, '$retainKeys') === undefined) return { ...original };
  const kept = new Set(directiveList(patch, '$retainKeys', path));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null || isDirective(key) || kept.has(key)) continue;
    const message = `${quote(key)} is set but is not in $retainKeys. List it there, or remove it.`;
    throw new Refusal([...path, key], message);
  }
  return Object.fromEntries(Object.entries(original).filter(([key]) => kept.has(key)));
}

function mergeList(original: unknown[], patch: unknown[], field: Field, path: Path): unknown[] {
  const { mergeKey } = field;
  if (mergeKey === undefined) {
    return orderMerged([...new Set([...original, ...patch])], patch, original, undefined);
  }
  if (patch.some((item) => patchDirective(item) === 'replace')) return asNew(patch) as unknown[];

  const deleted = new Set<unknown>();
  for (const [index, item] of patch.entries()) {
    const directive = patchDirective(item);
    if (directive !== undefined && directive !== 'delete') throw unknownDirective([...path, index]);
    if (!isObject(item) || (ownValue(item, mergeKey) ?? null) === null) {
      const message = `Items of this list are matched by ${quote(mergeKey)}, which this one lacks. Add it.`;
      throw new Refusal([...path, index], message);
    }
    if (directive === 'delete') deleted.add(identityOf(item, mergeKey));
  }

  const kept = original.filter((item) => !deleted.has(identityOf(item, mergeKey)));
  const merged = [...kept];
  const positions = positionsIn(kept, mergeKey);
  for (const [index, item] of patch.entries()) {
    if (!isObject(item) || patchDirective(item) !== undefined) continue;
    const position = positions.get(identityOf(item, mergeKey)) ?? merged.length;
    positions.set(identityOf(item, mergeKey), position);
    const old = merged[position];
    merged[position] = isObject(old)
      ? mergeMap(old, item, childShape(field.shape, index), [...path, index])
      : asNew(item);
  }
  return orderMerged(merged, withoutDirectiveItems(patch), kept, mergeKey);
}

function deleteScalars(merged: Fields, patch: Fields, directive: string, path: Path): void {
  const key = directive.slice(deletionPrefix.length);
  const deleted = new Set(directiveList(patch, directive, path));
  const list = ownValue(merged, key);
  if (!isList(list)) return;
  const kept = list.filter((item) => !deleted.has(item));
  setOwn<unknown>(merged, key, kept);
}

function setOrder(
  merged: Fields,
  original: Fields,
  patch: Fields,
  directive: string,
  shape: Shape | undefined,
  path: Path,
): void {
  const key = directive.slice(orderPrefix.length);
  const order = directiveList(patch, directive, path);
  const { mergeKey } = fieldOf(shape, key) ?? {};
  const positions = positionsIn(order, mergeKey);
  let previous = -1;
  for (const item of order.length > 0 ? withoutDirectiveItems(ownValue(patch, key)) : []) {
    const position = positions.get(identityOf(item, mergeKey)) ?? -1;
    if (position <= previous) {
      const message = `This order must hold every item of the patch's ${quote(key)}, in the same order. Make the two agree.`;
      throw new Refusal([...path, directive], message);
    }
    previous = position;
  }
  const list = ownValue(merged, key);
  if (!isList(list)) return;
  const before = placesAfterDeletion(
    withoutDirectiveItems(ownValue(original, key)),
    list,
    mergeKey,
  );
  setOwn<unknown>(merged, key, orderMerged(list, order, before, mergeKey));
}

function withoutDirectiveItems(list: unknown): unknown[] {
  return isList(list) ? list.filter((item) => patchDirective(item) === undefined) : [];
}

function directiveList(patch: Fields, directive: string, path: Path): unknown[] {
  const list = ownValue(patch, directive);
  if (isList(list)) return list;
  throw new Refusal([...path, directive], `${quote(directive)} takes a list. Write it as one.`);
}

function unknownDirective(path: Path): Refusal {
  const message = '$patch is either "delete" or "replace". To merge, leave it out.';
  return new Refusal([...path, '$patch'], message);
}
