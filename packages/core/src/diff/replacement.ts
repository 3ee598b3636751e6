// When workloads give way to new ones. A StatefulSet's claims are named after it, so they do too.
import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import { isBetaSet, templateOf, type WorkloadResource } from '../kinds/index.js';
import { namespaceOf } from '../kinds/shared/lookup.js';
import { nodePoolInAffinity } from '../kinds/shared/render/pools.js';
import { listAt, mapAt, textAt, valueAt } from '../model/index.js';
import type { PoolDiff, ResourceDiff } from './types.js';

export const replacedByUpgrade =
  'The new release makes a new workload, and leaves the old one running, unowned.';

/**
 * From 1.5, OpenYurt's controller does not know the workloads that were made for a v1alpha1 set.
 * An older one finds them by the labels of their selector, which a v1beta1 template may lack.
 */
export function upgradeReplacesWorkloads(
  resource: WorkloadResource,
  from: Target,
  to: Target,
): boolean {
  if (resource.kind !== 'YurtAppSet') return false;
  const runsBeta = (target: Target): boolean => hasTrait(target, 'convertsAlphaSets');
  if (!isBetaSet(resource)) return !runsBeta(from) && runsBeta(to);
  if (runsBeta(to) || to.openyurt === 'embedded') return false;
  const template = valueAt(resource, templateOf(resource).path);
  return Object.keys(mapAt(template, ['spec', 'selector', 'matchLabels'])).some(
    (key) => textAt(template, ['metadata', 'labels', key]) === undefined,
  );
}

/** The names of the claim templates of a workload, or of a resource's template for one. */
export function claimNamesOf(workload: unknown): string[] {
  return listAt(workload, ['spec', 'volumeClaimTemplates']).map(
    (claim) => textAt(claim, ['metadata', 'name']) ?? '',
  );
}

type Placed = ResourceDiff & { readonly environment?: string | undefined };

/**
 * Marks each new StatefulSet that takes the place of a deleted one, as after a change of a
 * resource's name or kind, or of a pool's name.
 */
export function withReplacedClaims<D extends Placed>(diffs: readonly D[]): D[] {
  const volumesOf = (
    { resource, environment = '' }: D,
    { pool, before, after = before }: PoolDiff,
  ): string[] => {
    // A v1alpha1 pool may have another name than the NodePool that it runs in.
    const place = `${environment}/${namespaceOf(resource)}/${nodePoolInAffinity(after) ?? pool}`;
    return claimNamesOf(after).map((claim) => `${place}/${claim}`);
  };
  const left = new Set(
    diffs.flatMap((diff) =>
      diff.pools.flatMap((pool) => (pool.change === 'delete' ? volumesOf(diff, pool) : [])),
    ),
  );
  const isReplacement = (diff: D, pool: PoolDiff): boolean =>
    pool.change === 'create' && volumesOf(diff, pool).some((volume) => left.has(volume));
  return diffs.map((diff) => ({
    ...diff,
    pools: diff.pools.map((pool) =>
      isReplacement(diff, pool) ? { ...pool, claims: 'replaced' } : pool,
    ),
  }));
}
