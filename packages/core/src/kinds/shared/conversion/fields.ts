import { isList, isObject, ownValue, setKey, textAt } from '../../../model/index.js';

/** An object as a conversion webhook receives it: any field may be missing or of any type. */
export type Fields = Readonly<Record<string, unknown>>;

/** A copy with the given fields set, and without those that are given as `undefined`. */
export function withFields(object: Fields, fields: Fields): Fields {
  const copy = { ...object };
  for (const [key, value] of Object.entries(fields)) setKey(copy, key, value);
  return copy;
}

export function without(object: Fields, keys: readonly string[]): Fields {
  return withFields(object, Object.fromEntries(keys.map((key) => [key, undefined])));
}

/** Replaces the map under `key` with an edited copy. Anything but a map is left as it is. */
export function editMap(object: Fields, key: string, edit: (map: Fields) => Fields): Fields {
  const map = ownValue(object, key);
  return isObject(map) ? withFields(object, { [key]: edit(map) }) : object;
}

/** Edits each map in a list. Anything but a list is returned as it is. */
export function editItems(list: unknown, edit: (item: Fields) => Fields): unknown {
  return isList(list) ? list.map((item) => (isObject(item) ? edit(item) : item)) : list;
}

export function annotationOf(object: unknown, key: string): string | undefined {
  return textAt(object, ['metadata', 'annotations', key]);
}

/** Sets or removes an annotation. The last one to be removed takes the map with it. */
export function withAnnotation(object: Fields, key: string, value: string | undefined): Fields {
  if (annotationOf(object, key) === value) return object;
  const metadata = isObject(object.metadata) ? object.metadata : {};
  const before = isObject(metadata.annotations) ? metadata.annotations : {};
  const after = withFields(before, { [key]: value });
  const annotations = Object.keys(after).length > 0 ? after : undefined;
  return { ...object, metadata: withFields(metadata, { annotations }) };
}

/** The value of an annotation that holds JSON, or `undefined` if it holds none. */
export function jsonAnnotationOf(object: Fields, key: string): unknown {
  const text = annotationOf(object, key);
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function numberOr0(value: unknown): number {
  return typeof value === 'number' ? value : 0;
}
