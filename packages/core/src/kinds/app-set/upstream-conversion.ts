import {
  hasTrait,
  type Target,
  type TopologyPool,
  type YurtAppSetV1alpha1,
} from '@yurt-toolkit/schemas';
import { deepEqual, nodeLabel, type Path, quote } from '../../model/index.js';
import type { Loss } from '../shared/conversion/step.js';
import { topologyPath } from '../shared/render/keys.js';
import {
  isConverted,
  isTopologySet,
  topologyPoolsOf,
  type TopologySet,
  type WorkloadResource,
} from '../shared/render/resource.js';

export function alphaSetLosses(set: YurtAppSetV1alpha1, target: Target): Loss[] {
  if (!hasTrait(target, 'appSetConversionDropsPoolSettings')) return [];
  const ofPools = topologyPoolsOf(set).flatMap((pool, index) =>
    poolLosses(pool, [...topologyPath, index]),
  );
  return [...selectorLosses(set), ...ofPools];
}

/** What upstream's conversion reads as the names of a pool's NodePools, rightly or not. */
export function upstreamPoolNames(pool: TopologyPool): readonly string[] {
  const [first, ...others] = pool.nodeSelectorTerm?.matchExpressions ?? [];
  const counts = first?.operator === 'In' || (first?.key === nodeLabel && others.length === 0);
  return counts ? (first.values ?? []) : [];
}

/** A set that the webhook changes is converted back, and then once more to be stored. */
function isConvertedBack({ spec }: TopologySet, target: Target): boolean {
  return spec?.revisionHistoryLimit === undefined || hasTrait(target, 'unsetPoolReplicasAreZero');
}

/** The order of the pools goes into the revision, so any update of such a set may restart them. */
export function shufflesPools(resource: WorkloadResource, target: Target): boolean {
  if (!isTopologySet(resource) || !hasTrait(target, 'conversionShufflesPools')) return false;
  const names = new Set(topologyPoolsOf(resource).flatMap(upstreamPoolNames));
  return names.size > 1 && isConverted(resource, target) && isConvertedBack(resource, target);
}

/** The way back writes 0 where neither the pool nor the template has replicas. */
export function convertedReplicas(
  set: TopologySet,
  pool: TopologyPool,
  target: Target,
): number | undefined {
  if (!isConvertedBack(set, target)) return pool.replicas;
  const { spec } = set;
  const { deploymentTemplate, statefulSetTemplate } = spec?.workloadTemplate ?? {};
  return pool.replicas ?? (deploymentTemplate ?? statefulSetTemplate)?.spec.replicas ?? 0;
}

/** The v1beta1 set that the target stores in the place of a v1alpha1 set. Anything else stays. */
export function asConverted(resource: WorkloadResource, target: Target): WorkloadResource {
  if (!isTopologySet(resource) || !isConverted(resource, target)) return resource;
  const { workloadTemplate = {}, revisionHistoryLimit } = resource.spec ?? {};
  const written = topologyPoolsOf(resource);
  const workloadTweaks = written.flatMap((pool) => {
    const pools = [...upstreamPoolNames(pool)];
    const replicas = convertedReplicas(resource, pool, target);
    return replicas === undefined || pools.length === 0 ? [] : [{ pools, tweaks: { replicas } }];
  });
  const spec = {
    pools: written.flatMap(upstreamPoolNames),
    workload: { workloadTemplate, workloadTweaks },
    ...(!isConvertedBack(resource, target) && { revisionHistoryLimit }),
  };
  const { metadata } = resource;
  return { apiVersion: 'apps.openyurt.io/v1beta1', kind: 'YurtAppSet', metadata, spec };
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
