import { isList, isObject, type Path } from '../../model/index.js';

export interface ListedValue {
  readonly value: unknown;
  readonly path: Path;
}

/** A document's objects: itself, or the items of a `List`, as kubectl unpacks them. */
export function unpackLists(value: unknown, path: Path = []): ListedValue[] {
  if (!isObject(value) || typeof value.kind !== 'string' || !value.kind.endsWith('List')) {
    return [{ value, path }];
  }
  const { apiVersion, kind, items } = value;
  if (!isList(items)) return items === null ? [] : [{ value, path }];
  const itemKind = kind.slice(0, -'List'.length);
  return items.flatMap((item, index) => {
    // The items of a typed list, as the API returns it, may leave their kind to the list.
    const inherits = itemKind !== '' && isObject(item) && !item.kind && !item.apiVersion;
    const complete = inherits ? { ...item, apiVersion, kind: itemKind } : item;
    return unpackLists(complete, [...path, 'items', index]);
  });
}
