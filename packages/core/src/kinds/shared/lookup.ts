import {
  definitionsOf,
  type Kind,
  type Resource,
  type Runtime,
  type Target,
} from '@yurt-toolkit/schemas';
import { groupBy, memoize } from '../../model/index.js';
import type { ObjectEntry } from './objects.js';
import type { Scope, ScopeEntry } from './scope.js';

/**
 * Tells objects apart as a cluster does: whatever their API version. A manifest with no namespace
 * goes to `default` unless kubectl is told otherwise.
 */
export function identityOf(kind: string, name: string, namespace: string | undefined): string {
  const namespaced = definitionsOf(kind)[0]?.namespaced ?? false;

  // Joining copies the characters. A template would point into the file's text, and keep it alive.
  return (namespaced ? [kind, namespace || 'default', name] : [kind, name]).join('/');
}

export function identify({ kind, metadata: { name = '', namespace } }: Resource): string {
  return identityOf(kind, name, namespace);
}

export function namespaceOf({ metadata }: Resource): string {
  return metadata.namespace || 'default';
}

type Entries<R extends Resource> = readonly ScopeEntry<R>[];

/**
 * Finds a scope's entries by keys of their own. Each list of entries is indexed once, for as long
 * as it lives, so that checking every resource against the others stays linear.
 */
export function lookupBy<R extends Resource>(
  keysOf: (resource: R) => readonly string[],
): (entries: Entries<R>, key: string) => Entries<R> {
  const indexOf = memoize((entries: Entries<R>) =>
    groupBy(entries, ({ resource }) => keysOf(resource)),
  );
  return (entries, key) => indexOf(entries).get(key) ?? [];
}

/** Like `memoize`, for a result that also depends on the release. */
export function memoizeByRuntime<K extends object, V>(
  compute: (key: K, target: Target) => V,
): (key: K, target: Target) => V {
  const resultsOf = memoize<K, Partial<Record<Runtime, V>>>(() => ({}));
  return (key, target) => (resultsOf(key)[target.openyurt] ??= compute(key, target));
}

/** Whether it means anything that one of a kind is absent. Offline input with none says nothing. */
export function knowsOf(kind: Kind, scope: Scope): boolean {
  return scope.all(kind).length > 0 || scope.complete;
}

/** Those of a scope, and those that may or may not deploy with it. */
export function objectsAnywhere(scope: Scope, kind: string, namespace?: string): ObjectEntry[] {
  return [...scope.objects(kind, namespace), ...scope.objectsBeyond(kind)];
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
