import type {
  LabelSelector,
  ResourceOfKind,
  Runtime,
  Taint,
  Target,
  TopologyPool,
} from '@yurt-toolkit/schemas';
import { indexByLabels } from '../../../kubernetes/index.js';
import type { Path } from '../../../model/index.js';
import { withNodePoolDefaults } from '../../node-pool/defaults.js';
import type { Scope, ScopeEntry } from '../scope.js';
import { wellKnownKeys } from './keys.js';
import { isBetaSet, topologyPath, type WorkloadResource } from './resource.js';

type NodePoolEntry = ScopeEntry<ResourceOfKind<'NodePool'>>;
type Labels = Readonly<Record<string, string>>;

export interface Pool {
  readonly name: string;
  /** The NodePool's, with those that the target's webhook adds. */
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  /** Absent if the scope has no such NodePool. */
  readonly entry?: NodePoolEntry | undefined;
  /** The name or selector in the resource that chose the pool. */
  readonly path: Path;
}

export const selectorPath = ['spec', 'nodepoolSelector'] as const;

const labelsByPool = new WeakMap<object, Partial<Record<Runtime, Labels>>>();

/** Remembered, because every set in a scope asks for them. */
export function labelsOf({ resource }: NodePoolEntry, target: Target): Labels {
  const byRuntime = labelsByPool.get(resource) ?? {};
  labelsByPool.set(resource, byRuntime);
  return (byRuntime[target.openyurt] ??=
    withNodePoolDefaults(resource, target).metadata.labels ?? {});
}

type PoolFinder = (selector: LabelSelector) => NodePoolEntry[];

const findersByPools = new WeakMap<object, Partial<Record<Runtime, PoolFinder>>>();

/** In the scope's order. */
export function nodePoolsMatching(
  selector: LabelSelector,
  scope: Scope,
  target: Target,
): NodePoolEntry[] {
  const pools = scope.all('NodePool');
  const byRuntime = findersByPools.get(pools) ?? {};
  findersByPools.set(pools, byRuntime);
  const find = (byRuntime[target.openyurt] ??= indexByLabels(pools, (one) =>
    labelsOf(one, target),
  ));
  return find(selector);
}

export function poolsOf(resource: WorkloadResource, scope: Scope, target: Target): Pool[] {
  if (isBetaSet(resource)) {
    const { pools = [], nodepoolSelector } = resource.spec ?? {};
    const names = pools.map((name, index) => ({ name, path: ['spec', 'pools', index] }));
    return choosePools(names, nodepoolSelector, scope, target);
  }
  if (resource.kind === 'YurtAppDaemon') {
    return choosePools([], resource.spec?.nodepoolSelector, scope, target);
  }
  const pools = new Map<string, Pool>();
  for (const [index, pool] of (resource.spec?.topology?.pools ?? []).entries()) {
    if (pools.has(pool.name)) continue;
    const [nodePool, ...others] = nodePoolsOf(pool);
    const entry =
      nodePool && others.length === 0 ? scope.find('NodePool', nodePool.name) : undefined;
    pools.set(pool.name, toPool(pool.name, entry, [...topologyPath, index, 'name'], target));
  }
  return [...pools.values()];
}

/** The named pools in their order, and then those that only the selector matches. */
export function choosePools(
  names: readonly { readonly name: string; readonly path: Path }[],
  selector: LabelSelector | undefined,
  scope: Scope,
  target: Target,
): Pool[] {
  const pools = new Map<string, Pool>();
  for (const { name, path } of names) {
    const entry = scope.find('NodePool', name);
    if (pools.has(name) || (entry === undefined && scope.complete)) continue;
    pools.set(name, toPool(name, entry, path, target));
  }
  for (const entry of selector === undefined ? [] : nodePoolsMatching(selector, scope, target)) {
    const { name = '' } = entry.resource.metadata;
    if (!pools.has(name)) pools.set(name, toPool(name, entry, selectorPath, target));
  }
  return [...pools.values()];
}

/** The NodePools to whose nodes a v1alpha1 pool is confined, with paths that start at the pool. */
export function nodePoolsOf(pool: TopologyPool): { name: string; path: Path }[] {
  const expressions = pool.nodeSelectorTerm?.matchExpressions ?? [];
  return expressions.flatMap(({ key, operator, values = [] }, index) => {
    if (key !== wellKnownKeys.nodeLabel || operator !== 'In') return [];
    const path = ['nodeSelectorTerm', 'matchExpressions', index, 'values'];
    return values.map((name, place) => ({ name, path: [...path, place] }));
  });
}

function toPool(name: string, entry: NodePoolEntry | undefined, path: Path, target: Target): Pool {
  if (entry === undefined) return { name, labels: {}, taints: [], path };
  const taints = entry.resource.spec?.taints ?? [];
  return { name, labels: labelsOf(entry, target), taints, entry, path };
}
