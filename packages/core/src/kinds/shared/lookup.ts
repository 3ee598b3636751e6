import type { Resource } from '@yurt-toolkit/schemas';
import { groupBy, type Path, type Place, type Related, suggest } from '../../model/index.js';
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

type Placed = { readonly place?: Place | undefined } | undefined;

/** Names a finding's other cause, if that is a resource which was read from text. */
export function relatedTo(
  other: Placed,
  message: string,
  path: Path = ['metadata', 'name'],
): Related[] {
  return other?.place ? [{ message, path, place: other.place }] : [];
}

/** Where two names differ by a slip, either may be the wrong one. */
export function relatedToMeant(
  typed: string,
  names: Iterable<string>,
  find: (name: string) => Placed,
): Related[] {
  const likely = suggest(typed, names);
  return likely?.certain ? relatedTo(find(likely.word), 'The name that may be meant.') : [];
}
