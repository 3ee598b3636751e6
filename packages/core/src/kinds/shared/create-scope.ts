import type { Kind, ResourceOfKind } from '@yurt-toolkit/schemas';
import { groupBy } from '../../model/index.js';
import { identityOf } from './identity.js';
import type { Scope, ScopeEntry } from './scope.js';

type EntryOf<K extends Kind> = ScopeEntry<ResourceOfKind<K>>;

export interface ScopeOptions extends Partial<Pick<Scope, 'complete' | 'edgex'>> {
  /** Finds a NodePool by name among those that the scope does not list. */
  readonly beyond?: (name: string) => EntryOf<'NodePool'> | undefined;
}

/** Of two entries for one object the later counts, as when both are applied. */
export function createScope(
  entries: Iterable<ScopeEntry>,
  { complete = false, edgex, beyond }: ScopeOptions = {},
): Scope {
  const byIdentity = new Map<string, ScopeEntry>();
  for (const entry of entries) {
    const { kind, metadata } = entry.resource;
    if (metadata.name) byIdentity.set(identityOf(kind, metadata.name, metadata.namespace), entry);
  }
  const byKind = groupBy(byIdentity.values(), ({ resource }) => [resource.kind]);
  const withVariables = [...byIdentity.values()].filter(({ target }) => target.variables);
  return {
    complete,
    edgex,
    withVariables: withVariables.length > 0 ? withVariables : undefined,
    all: <K extends Kind>(kind: K) => (byKind.get(kind) ?? []) as unknown as EntryOf<K>[],
    find: <K extends Kind>(kind: K, name: string, namespace?: string) => {
      const listed = byKind.has(kind)
        ? byIdentity.get(identityOf(kind, name, namespace))
        : undefined;
      const looksFurther = listed === undefined && kind === 'NodePool' && !complete;
      return (looksFurther ? beyond?.(name) : listed) as EntryOf<K> | undefined;
    },
  };
}
