import type { Kind, ResourceOfKind } from '@yurt-toolkit/schemas';
import { getOrMake, groupBy } from '../../model/index.js';
import { identityOf } from './lookup.js';
import {
  type ClusterObjects,
  indexOfCluster,
  latestOfEach,
  noObjects,
  type ObjectEntry,
  type ObjectIndex,
} from './objects.js';
import type { ObjectLookups, Scope, ScopeEntry } from './scope.js';

type EntryOf<K extends Kind> = ScopeEntry<ResourceOfKind<K>>;

const noWorkloads: readonly never[] = [];

export interface ScopeOptions extends Partial<
  Pick<
    Scope,
    | 'complete'
    | 'edgex'
    | 'objectsBeyond'
    | 'workloadResources'
    | 'workloadsOnCluster'
    | 'holdsOpenYurt'
    | 'policyObjects'
  >
> {
  /** Finds a NodePool by name among those that the scope does not list. */
  readonly beyond?: (name: string) => EntryOf<'NodePool'> | undefined;
  /** The input's objects of other kinds. Those of a later index replace those of an earlier. */
  readonly objects?: readonly ObjectIndex[] | undefined;
  readonly cluster?: ClusterObjects | undefined;
}

/** Of two entries for one object the later counts, as when both are applied. */
export function createScope(entries: Iterable<ScopeEntry>, options: ScopeOptions = {}): Scope {
  const { complete = false, edgex, beyond, workloadResources = () => [] } = options;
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
    workloadResources,
    workloadsOnCluster: options.workloadsOnCluster ?? (() => noWorkloads),
    holdsOpenYurt: () => complete || (options.holdsOpenYurt?.() ?? false),
    policyObjects: options.policyObjects ?? (() => noObjects),
    ...objectLookups(options),
  };
}

function objectLookups({ objects = [], cluster, objectsBeyond }: ScopeOptions): ObjectLookups {
  const stored = cluster && indexOfCluster(cluster);
  const indexes = stored ? [stored, ...objects] : objects;
  // Every set asks for several kinds, and most often there is no object of any.
  const holders = new Map<string, readonly ObjectIndex[]>();
  const findHolders = (kind: string): ObjectIndex[] =>
    indexes.filter((index) => index.all(kind).length > 0);
  const indexesWith = (kind: string): readonly ObjectIndex[] =>
    getOrMake(holders, kind, findHolders);
  const merged = new Map<string, readonly ObjectEntry[]>();
  return {
    objects(kind, namespace) {
      if (indexesWith(kind).length === 0) return noObjects;
      return getOrMake(merged, `${kind}/${namespace ?? ''}`, () =>
        latestOfEach(indexes.flatMap((index) => index.all(kind, namespace))),
      );
    },
    object: (kind, name, namespace) =>
      indexesWith(kind)
        .findLast((index) => index.find(kind, name, namespace))
        ?.find(kind, name, namespace),
    storedObjects: (kind, namespace) => stored?.all(kind, namespace) ?? noObjects,
    objectsBeyond: objectsBeyond ?? (() => noObjects),
    seesInput: objects.length > 0,
    seesCluster: cluster !== undefined,
    knowsAll: (kind, namespace, name) => cluster?.hasRead(kind, namespace, name) ?? false,
  };
}
