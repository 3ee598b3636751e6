export type Group<T> = [T, ...T[]];

/** The items under each of their keys, in their order, and once however often they give a key. */
export function groupBy<T, K>(
  items: Iterable<T>,
  keysOf: (item: T) => Iterable<K>,
): Map<K, Group<T>> {
  const groups = new Map<K, Group<T>>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key);
      if (group === undefined) groups.set(key, [item]);
      else if (group.at(-1) !== item) group.push(item);
    }
  }
  return groups;
}
