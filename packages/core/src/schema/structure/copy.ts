import { setKey } from '../../model/index.js';

/** Maps a list, and returns the list itself if no item changed. */
export function mapItems(
  list: unknown[],
  change: (item: unknown, index: number) => unknown,
): unknown[] {
  let copy: unknown[] | undefined;
  for (let index = 0; index < list.length; index++) {
    const changed = change(list[index], index);
    if (Object.is(changed, list[index])) continue;
    copy ??= [...list];
    copy[index] = changed;
  }
  return copy ?? list;
}

/** Maps an object, which is returned itself if no value changed. `undefined` drops a key. */
export function mapValues(
  object: Record<string, unknown>,
  change: (value: unknown, key: string) => unknown,
): Record<string, unknown> {
  let copy: Record<string, unknown> | undefined;
  for (const key of Object.keys(object)) {
    const value = object[key];
    if (value === undefined) continue;
    const changed = change(value, key);
    if (Object.is(changed, value)) continue;
    copy ??= { ...object };
    setKey(copy, key, changed);
  }
  return copy ?? object;
}
