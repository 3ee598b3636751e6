import { deepEqual, groupBy, isList, isObject, ownValue, valueAt } from '../../../model/index.js';
import { withFields } from './fields.js';

/** A key, or a Gateway endpoint by its node and its rank among that node's endpoints. */
export type Selector = string | readonly [nodeName: string, rank: number];
export type Address = readonly Selector[];

export interface Difference {
  readonly path: Address;
  /** Absent where the original has no such field. */
  readonly value?: unknown;
}

/** What must be put into `copy` to make it equal `original`. */
export function differences(original: unknown, copy: unknown, path: Address): Difference[] {
  if (deepEqual(original, copy)) return [];
  if (isObject(original) && isObject(copy)) {
    const keys = new Set([...Object.keys(original), ...Object.keys(copy)]);
    return [...keys].flatMap((key) =>
      differences(ownValue(original, key), ownValue(copy, key), [...path, key]),
    );
  }
  if (isList(original) && isList(copy)) {
    const selectors = endpointSelectors(original);
    if (!selectors.includes(undefined) && deepEqual(selectors, endpointSelectors(copy))) {
      return selectors.flatMap((selector, index) =>
        selector ? differences(original[index], copy[index], [...path, selector]) : [],
      );
    }
  }
  return [original === undefined ? { path } : { path, value: original }];
}

/** Endpoints are not told apart by index, which an edit in another version may shift. */
function endpointSelectors(list: readonly unknown[]): (Selector | undefined)[] {
  const seen = new Map<string, number>();
  return list.map((item) => {
    const nodeName = valueAt(item, ['nodeName']);
    if (typeof nodeName !== 'string') return undefined;
    const rank = seen.get(nodeName) ?? 0;
    seen.set(nodeName, rank + 1);
    return [nodeName, rank];
  });
}

/** Puts each difference in place, skipping those whose parent is gone or that `accepts` refuses. */
export function withDifferences<D extends Difference>(
  value: unknown,
  list: readonly D[],
  accepts: (difference: D, present: unknown) => boolean,
  depth = 0,
): unknown {
  const here = list.find(({ path }) => path.length === depth);
  if (here !== undefined) return accepts(here, value) ? here.value : value;
  const groups = groupBy(list, ({ path }) => [JSON.stringify(path[depth])]);
  if (isList(value)) {
    return endpointSelectors(value).map((selector, index) => {
      const group = selector && groups.get(JSON.stringify(selector));
      return (group && withDifferences(value[index], group, accepts, depth + 1)) ?? value[index];
    });
  }
  if (!isObject(value)) return value;
  const edits = [...groups.values()].flatMap((group): [string, unknown][] => {
    const key = group[0].path[depth];
    if (typeof key !== 'string') return [];
    return [[key, withDifferences(ownValue(value, key), group, accepts, depth + 1)]];
  });
  return withFields(value, Object.fromEntries(edits));
}
