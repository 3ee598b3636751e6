import type { Fields } from '../kinds/shared/conversion/fields.js';
import { withValue } from '../kubernetes/index.js';
import { deepEqual, isList, isObject, ownValue, type Path, valueAt } from '../model/index.js';

/** The outermost paths at which two values differ. */
export function differingPaths(left: unknown, right: unknown, path: Path = []): Path[] {
  if (deepEqual(left, right)) return [];
  if (isList(left) && isList(right) && left.length === right.length) {
    return left.flatMap((item, index) => differingPaths(item, right[index], [...path, index]));
  }
  if (!isObject(left) || !isObject(right)) return [path];
  return [...new Set([...Object.keys(left), ...Object.keys(right)])].flatMap((key) =>
    differingPaths(ownValue(left, key), ownValue(right, key), [...path, key]),
  );
}

/** Whether a value says no more than its absence does. */
export function isEmpty(value: unknown): boolean {
  if (isList(value)) return value.length === 0;
  return isObject(value) ? Object.keys(value).length === 0 : value === undefined || value === null;
}

/** Without the fields that say nothing. */
export function stated(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

/** Replaces one key of a map with any number of others, in its place. */
export function inPlaceOf(object: Fields, key: string, fields: Fields): Fields {
  if (!Object.hasOwn(object, key)) return { ...object, ...fields };
  const entries = Object.entries(object).flatMap((entry) =>
    entry[0] === key ? Object.entries(fields) : [entry],
  );
  return Object.fromEntries(entries);
}

/** Removes a value, and each of the `levels` maps above it that it leaves empty. */
export function withoutPath<T>(root: T, path: Path, levels = 0): T {
  if (valueAt(root, path) === undefined) return root;
  const rest = withValue(root, path, undefined);
  const parent = path.slice(0, -1);
  return levels > 0 && isEmpty(valueAt(rest, parent))
    ? withoutPath(rest, parent, levels - 1)
    : rest;
}
