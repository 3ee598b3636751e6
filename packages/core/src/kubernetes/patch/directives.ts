import type { Field, Shape } from '@yurt-toolkit/schemas';
import { isObject, ownValue } from '../../model/index.js';

export const orderPrefix = '$setElementOrder/';
export const deletionPrefix = '$deleteFromPrimitiveList/';

export function isDirective(key: string): boolean {
  return (
    key === '$patch' ||
    key === '$retainKeys' ||
    key.startsWith(orderPrefix) ||
    key.startsWith(deletionPrefix)
  );
}

export function fieldOf(shape: Shape | undefined, key: string): Field | undefined {
  return shape?.type === 'object' ? shape.fields.get(key) : undefined;
}

export function hasStrategy(field: Field | undefined, strategy: 'merge' | 'replace'): boolean {
  return field?.patchStrategy?.split(/[,|]/).includes(strategy) ?? false;
}

export function patchDirective(item: unknown): unknown {
  return isObject(item) ? ownValue(item, '$patch') : undefined;
}

/** What tells an item of a merged list from the others: its merge key, or a scalar itself. */
export function identityOf(item: unknown, mergeKey: string | undefined): unknown {
  return mergeKey !== undefined && isObject(item) ? ownValue(item, mergeKey) : item;
}
