import { deepEqual, isList, isObject, ownValue, valueAt } from '../../../model/index.js';

/**
 * `next`, with whatever the user changed between `base` and `edited`. Where both changed a value,
 * the user's stands.
 */
export function threeWayMerge(base: unknown, edited: unknown, next: unknown): unknown {
  if (isAlike(base, edited)) return next;
  if (isObject(edited) && isObject(next)) {
    const keys = new Set([...Object.keys(next), ...Object.keys(edited)]);
    const entries = [...keys].map((key): [string, unknown] => [
      key,
      threeWayMerge(valueAt(base, [key]), ownValue(edited, key), ownValue(next, key)),
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const [old, ours, theirs] = [base ?? [], edited, next].map(byName);
  const merged = old && ours && theirs && threeWayMerge(old, ours, theirs);
  return isObject(merged) ? Object.values(merged) : edited;
}

/** Whether two values differ only as two writers of one catalogue entry may make them. */
export function isAlike(left: unknown, right: unknown): boolean {
  return deepEqual(normalised(left), normalised(right));
}

/** Without the order of named items, and without the nulls and empty maps that Go leaves. */
function normalised(value: unknown): unknown {
  const content = byName(value) ?? value;
  if (isList(content)) return content.map(normalised);
  if (!isObject(content)) return content ?? undefined;
  const entries = Object.entries(content)
    .map(([key, item]) => [key, normalised(item)] as const)
    .filter(([, item]) => item !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A list such as that of containers or variables, as a map. */
function byName(list: unknown): Record<string, unknown> | undefined {
  if (!isList(list)) return undefined;
  const items = new Map<string, unknown>();
  for (const item of list) {
    const name = valueAt(item, ['name']);
    if (typeof name !== 'string') return undefined;
    // The prefix keeps a name made of digits in its place.
    items.set(`=${name}`, item);
  }
  return items.size === list.length ? Object.fromEntries(items) : undefined;
}
