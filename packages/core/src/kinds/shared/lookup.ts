import type { Resource } from '@yurt-toolkit/schemas';
import { groupBy, type Path, type Place, type Related } from '../../model/index.js';
import type { ScopeEntry } from './scope.js';

type Entries<R extends Resource> = readonly ScopeEntry<R>[];

/**
 * Finds a scope's entries by keys of their own. Each list of entries is indexed once, for as long
 * as it lives, so that checking every resource against the others stays linear.
 */
export function lookupBy<R extends Resource>(
  keysOf: (resource: R) => readonly string[],
): (entries: Entries<R>, key: string) => Entries<R> {
  const indexes = new WeakMap<Entries<R>, Map<string, ScopeEntry<R>[]>>();
  return (entries, key) => {
    const index = indexes.get(entries) ?? groupBy(entries, ({ resource }) => keysOf(resource));
    indexes.set(entries, index);
    return index.get(key) ?? [];
  };
}

export function namespaceOf({ metadata }: Resource): string {
  return metadata.namespace || 'default';
}

/**
 * The entry that `resource` must give way to. Of two in the input only the later is at fault, but
 * one that is on the cluster was always there first.
 */
export function earlierRival<R extends Resource>(
  resource: R,
  rivals: Entries<R>,
): ScopeEntry<R> | undefined {
  const isSelf = ({ resource: other }: ScopeEntry<R>): boolean =>
    other.metadata.name === resource.metadata.name && namespaceOf(other) === namespaceOf(resource);
  const [first] = rivals;
  if (first === undefined || !isSelf(first)) return first;
  return rivals.find((rival) => rival.place === undefined && !isSelf(rival));
}

/** Points at another resource, if it was read from text. */
export function relatedTo(
  { place }: { readonly place?: Place | undefined },
  message: string,
): Related[] {
  const path: Path = ['metadata', 'name'];
  return place === undefined ? [] : [{ message, path, place }];
}
