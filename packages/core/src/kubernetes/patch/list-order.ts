import { identityOf } from './directives.js';

/** The place where each identity first occurs. */
export function positionsIn(
  list: readonly unknown[],
  mergeKey: string | undefined,
): Map<unknown, number> {
  const positions = new Map<unknown, number>();
  for (const [index, item] of list.entries()) {
    const identity = identityOf(item, mergeKey);
    if (!positions.has(identity)) positions.set(identity, index);
  }
  return positions;
}

/**
 * Orders a merged list as Kubernetes does. The items that the patch names keep the patch's order.
 * Each of the others goes before a named item only if the original had it before that item.
 */
export function orderMerged(
  merged: readonly unknown[],
  named: readonly unknown[],
  original: readonly unknown[],
  mergeKey: string | undefined,
): unknown[] {
  const inPatch = positionsIn(named, mergeKey);
  const inOriginal = positionsIn(original, mergeKey);
  const place = (positions: Map<unknown, number>, item: unknown): number =>
    positions.get(identityOf(item, mergeKey)) ?? NaN;
  const isNamed = (item: unknown): boolean => inPatch.has(identityOf(item, mergeKey));
  const patched = merged.filter(isNamed).sort((a, b) => place(inPatch, a) - place(inPatch, b));
  const others = merged
    .filter((item) => !isNamed(item))
    .sort((a, b) => place(inOriginal, a) - place(inOriginal, b));

  const ordered: unknown[] = [];
  let next = 0;
  for (const item of patched) {
    while (next < others.length && place(inOriginal, others[next]) < place(inOriginal, item)) {
      ordered.push(others[next++]);
    }
    ordered.push(item);
  }
  return ordered.concat(others.slice(next));
}

/**
 * The original as an explicit order sees it. Kubernetes deletes and appends in place, so new items
 * that fill the room left by deleted ones count as the original's last.
 */
export function placesAfterDeletion(
  original: readonly unknown[],
  merged: readonly unknown[],
  mergeKey: string | undefined,
): unknown[] {
  const [inOriginal, inMerged] = [positionsIn(original, mergeKey), positionsIn(merged, mergeKey)];
  const kept = original.filter((item) => inMerged.has(identityOf(item, mergeKey)));
  const added = merged.filter((item) => !inOriginal.has(identityOf(item, mergeKey)));
  return [...kept, ...added].slice(0, original.length);
}
