import type { Shape } from '@yurt-toolkit/schemas';
import { childShape } from '../kubernetes/index.js';
import { isList, isObject, ownValue, setOwn, valueAt } from '../model/index.js';
import type { FieldSet } from './object.js';
import { isLeaf } from './ownership.js';

/** Values that Kubernetes gives to one owner as a whole, and not field by field. */
const atomicTypes = new Set([
  'ConfigMapKeySelector',
  'FileKeySelector',
  'LabelSelector',
  'LocalObjectReference',
  'NodeSelector',
  'ObjectFieldSelector',
  'ResourceFieldSelector',
  'SecretKeySelector',
  'TypedLocalObjectReference',
]);

/** What tells list items apart besides the merge key, with the value that it has by default. */
const secondKeys: Readonly<Record<string, readonly [string, string]>> = {
  containerPort: ['protocol', 'TCP'],
  topologyKey: ['whenUnsatisfiable', ''],
};

/**
 * The live object with every desired value set, and without what is `ours` but no longer desired.
 * The rest is other managers', and stays.
 *
 * A server-side apply would do nearly this, but leaves the server's defaults behind (`rollingUpdate`
 * under `Recreate`, `serviceAccount`), and refuses lists that a create accepts.
 */
export function mergeFields(
  live: Readonly<Record<string, unknown>>,
  desired: Readonly<Record<string, unknown>>,
  ours: FieldSet | undefined,
  shape: Shape | undefined,
): Record<string, unknown> {
  const merged: Record<string, unknown> = {};
  for (const key of new Set([...Object.keys(live), ...Object.keys(desired)])) {
    const [old, wanted] = [ownValue(live, key), ownValue(desired, key)];
    const value = mergeField(old, wanted, ownValue(ours, `f:${key}`), shape, key);
    if (value !== undefined) setOwn(merged, key, value);
  }
  return merged;
}

function mergeField(
  live: unknown,
  desired: unknown,
  ours: FieldSet | undefined,
  parent: Shape | undefined,
  key: string,
): unknown {
  if (desired === undefined && ours === undefined) return live;
  const shape = childShape(parent, key);
  const mergeKey = parent?.type === 'object' ? parent.fields.get(key)?.mergeKey : undefined;
  // A keyed list is owned item by item, also when the record of it is left with none of ours.
  if (isList(live) && mergeKey !== undefined) {
    const wanted = isList(desired) ? desired : [];
    const items = mergeItems(live, wanted, ours, childShape(shape, 0), mergeKey);
    return items.length > 0 ? items : desired;
  }
  if (!isObject(live) || isAtomic(shape, key)) return desired;
  const fields = mergeFields(live, isObject(desired) ? desired : {}, ours, shape);
  return Object.keys(fields).length > 0 ? fields : desired;
}

/** The desired items in their order, with other managers' items where they were. */
function mergeItems(
  live: readonly unknown[],
  desired: readonly unknown[],
  ours: FieldSet | undefined,
  shape: Shape | undefined,
  mergeKey: string,
): unknown[] {
  const [secondKey = '', usual] = ownValue(secondKeys, mergeKey) ?? [];
  const identify = (item: unknown): string =>
    JSON.stringify([valueAt(item, [mergeKey]), valueAt(item, [secondKey]) ?? usual]);
  const owned = new Map<string, FieldSet>();
  for (const [step, fields] of Object.entries(ours ?? {})) {
    if (step.startsWith('k:')) owned.set(identify(JSON.parse(step.slice(2))), fields);
  }
  const liveItems = new Map(live.map((item) => [identify(item), item]));
  const merged = desired.map((item) => {
    const [old, fields] = [liveItems.get(identify(item)), owned.get(identify(item))];
    // The server records an item with no members if it is one value, or if its key is repeated.
    const isShared = isObject(old) && isObject(item) && !(fields && isLeaf(fields));
    return isShared ? mergeFields(old, item, fields, shape) : item;
  });
  const wanted = new Set(desired.map(identify));
  for (const [index, item] of live.entries()) {
    if (!wanted.has(identify(item)) && !owned.has(identify(item))) merged.splice(index, 0, item);
  }
  return merged;
}

function isAtomic(shape: Shape | undefined, key: string): boolean {
  if (shape?.type === 'object') return atomicTypes.has(shape.name);
  return shape?.type !== 'map' || key === 'nodeSelector';
}
