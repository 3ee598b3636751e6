import {
  hasTrait,
  type Resource,
  type ResourceOfKind,
  type Target,
  type TopologyPool,
  type YurtAppSetV1alpha1,
} from '@yurt-toolkit/schemas';
import { deepEqual, nodeLabel, type Path, quote } from '../../../model/index.js';
import { hasHostNetworkAnnotation } from '../../node-pool/conversion.js';

export interface Loss {
  readonly path: Path;
  /** A noun phrase, such as `the patch of pool "a"`. */
  readonly lost: string;
}

/** What the target's own conversion silently drops, or misreads, when it stores this resource. */
export function upstreamLosses(resource: Resource, target: Target): Loss[] {
  if (resource.kind === 'NodePool') return nodePoolLosses(resource, target);
  const isAlphaSet =
    resource.kind === 'YurtAppSet' && resource.apiVersion === 'apps.openyurt.io/v1alpha1';
  if (!isAlphaSet || !hasTrait(target, 'appSetConversionDropsPoolSettings')) return [];
  const pools = resource.spec?.topology?.pools ?? [];
  return [
    ...selectorLosses(resource),
    ...pools.flatMap((pool, index) => poolLosses(pool, ['spec', 'topology', 'pools', index])),
  ];
}

/** What upstream's conversion reads as the names of a pool's NodePools, rightly or not. */
export function upstreamPoolNames(pool: TopologyPool): readonly string[] {
  const [first, ...others] = pool.nodeSelectorTerm?.matchExpressions ?? [];
  const counts = first?.operator === 'In' || (first?.key === nodeLabel && others.length === 0);
  return counts ? (first.values ?? []) : [];
}

function nodePoolLosses(pool: ResourceOfKind<'NodePool'>, target: Target): Loss[] {
  if (pool.apiVersion !== 'apps.openyurt.io/v1beta1') return [];
  const { labels = {}, hostNetwork } = pool.spec ?? {};
  if (hasTrait(target, 'poolConversionDropsLabels') && Object.keys(labels).length > 0) {
    return [{ path: ['spec', 'labels'], lost: "the labels for the pool's nodes" }];
  }
  const dropsHostNetwork =
    hasTrait(target, 'poolConversionDropsHostNetwork') && !hasHostNetworkAnnotation(pool);
  return hostNetwork && dropsHostNetwork
    ? [{ path: ['spec', 'hostNetwork'], lost: 'hostNetwork' }]
    : [];
}

function selectorLosses({ spec }: YurtAppSetV1alpha1): Loss[] {
  const { deploymentTemplate, statefulSetTemplate } = spec?.workloadTemplate ?? {};
  const kept = (deploymentTemplate ?? statefulSetTemplate)?.spec.selector;
  if (deepEqual(kept, spec?.selector)) return [];
  return [{ path: ['spec', 'selector'], lost: "the set's selector" }];
}

function poolLosses(pool: TopologyPool, path: Path): Loss[] {
  const named = `pool ${quote(pool.name)}`;
  const names = upstreamPoolNames(pool);
  const { matchExpressions = [], matchFields = [] } = pool.nodeSelectorTerm ?? {};
  const [first] = matchExpressions;
  const term = [...path, 'nodeSelectorTerm'];
  if (first === undefined) return [{ path, lost: named }];
  if (names.length === 0) return [{ path: [...term, 'matchExpressions', 0], lost: named }];

  const losses: Loss[] = [];
  if (first.key !== nodeLabel || first.operator !== 'In') {
    const lost = `the key and operator that ${named} selects by, and reads their values as NodePool names`;
    losses.push({ path: [...term, 'matchExpressions', 0], lost });
  } else if (names.length > 1) {
    const lost = `the grouping of ${named}, and gives each of its NodePools a whole workload`;
    losses.push({ path: [...term, 'matchExpressions', 0, 'values'], lost });
  }
  if (matchExpressions.length > 1) {
    const lost = `every expression of ${named} after the first`;
    losses.push({ path: [...term, 'matchExpressions', 1], lost });
  }
  if (matchFields.length > 0) {
    losses.push({ path: [...term, 'matchFields'], lost: `the matchFields of ${named}` });
  }
  if (pool.tolerations?.length) {
    losses.push({ path: [...path, 'tolerations'], lost: `the tolerations of ${named}` });
  }
  if (pool.patch !== undefined && !deepEqual(pool.patch, {})) {
    losses.push({ path: [...path, 'patch'], lost: `the patch of ${named}` });
  }
  return losses;
}
