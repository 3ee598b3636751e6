import type {
  LabelSelector,
  NodeSelectorRequirement,
  Taint,
  Target,
  TopologyPool,
} from '@yurt-toolkit/schemas';
import { indexByLabels, type StringMap } from '../../../kubernetes/index.js';
import { listAt, type Path, textAt } from '../../../model/index.js';
import { type NodePool, withNodePoolDefaults } from '../../node-pool/defaults.js';
import { memoizeByRuntime } from '../lookup.js';
import type { Scope, ScopeEntry } from '../scope.js';
import { nodeTermsPath, selectorPath, topologyPath, wellKnownKeys } from './keys.js';
import { isBetaSet, topologyPoolsOf, type WorkloadResource } from './resource.js';

type NodePoolEntry = ScopeEntry<NodePool>;

export interface Pool {
  readonly name: string;
  /** The NodePool's, with those that the target's webhook adds. */
  readonly labels: StringMap;
  readonly taints: readonly Taint[];
  /** Absent if the scope has no such NodePool. */
  readonly entry?: NodePoolEntry | undefined;
  /** The name or selector in the resource that chose the pool. */
  readonly path: Path;
}

// Both are remembered, because every set in a scope asks for them.
const defaultedLabels = memoizeByRuntime(
  (pool: NodePool, target) => withNodePoolDefaults(pool, target).metadata.labels ?? {},
);
const finderAmong = memoizeByRuntime((pools: readonly NodePoolEntry[], target) =>
  indexByLabels(pools, (one) => labelsOf(one, target)),
);

export function labelsOf({ resource }: NodePoolEntry, target: Target): StringMap {
  return defaultedLabels(resource, target);
}

/** In the scope's order. */
export function nodePoolsMatching(
  selector: LabelSelector,
  scope: Scope,
  target: Target,
): NodePoolEntry[] {
  return finderAmong(scope.all('NodePool'), target)(selector);
}

/** With `changed`, which are then all that the scope holds, only the pools that these NodePools bear on. */
export function poolsOf(
  resource: WorkloadResource,
  scope: Scope,
  target: Target,
  changed?: ReadonlySet<string>,
): Pool[] {
  const isWanted = (name: string): boolean => changed?.has(name) ?? true;
  if (isBetaSet(resource)) {
    const names: { name: string; path: Path }[] = [];
    resource.spec?.pools?.forEach((name, index) => {
      if (isWanted(name)) names.push({ name, path: ['spec', 'pools', index] });
    });
    return choosePools(names, resource.spec?.nodepoolSelector, scope, target);
  }
  if (resource.kind === 'YurtAppDaemon') {
    return choosePools([], resource.spec?.nodepoolSelector, scope, target);
  }
  const pools = new Map<string, Pool>();
  const mentionsWanted = ({ values }: NodeSelectorRequirement): boolean =>
    values?.some(isWanted) === true;
  topologyPoolsOf(resource).forEach((pool, index) => {
    const isConcerned =
      changed === undefined || pool.nodeSelectorTerm?.matchExpressions?.some(mentionsWanted);
    if (!isConcerned || pools.has(pool.name)) return;
    const [nodePool, ...others] = nodePoolsOf(pool);
    const entry =
      nodePool && others.length === 0 ? scope.find('NodePool', nodePool.name) : undefined;
    pools.set(pool.name, toPool(pool.name, entry, [...topologyPath, index, 'name'], target));
  });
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

/** A v1alpha1 pool that is the NodePool of its name. */
export function topologyPoolFor(name: string, replicas: number): TopologyPool {
  const matchExpressions = [{ key: wellKnownKeys.nodeLabel, operator: 'In', values: [name] }];
  return { name, nodeSelectorTerm: { matchExpressions }, replicas };
}

/** The NodePool that a workload's node affinity names, as that of a v1alpha1 pool does. */
export function nodePoolInAffinity(workload: unknown): string | undefined {
  const expression = listAt(workload, [...nodeTermsPath, 0, 'matchExpressions']).find(
    (one) => textAt(one, ['key']) === wellKnownKeys.nodeLabel,
  );
  return textAt(expression, ['values', 0]);
}

/** A pool that has no NodePool. */
export function plainPool(name: string, path: Path = [], labels: StringMap = {}): Pool {
  return { name, labels, taints: [], path };
}

function toPool(name: string, entry: NodePoolEntry | undefined, path: Path, target: Target): Pool {
  if (entry === undefined) return plainPool(name, path);
  const taints = entry.resource.spec?.taints ?? [];
  return { name, labels: labelsOf(entry, target), taints, entry, path };
}
