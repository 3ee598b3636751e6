import { builtIn, hasProblem, type LiveObject } from '@yurt-toolkit/cluster';
import { deepEqual } from '@yurt-toolkit/core/model';
import type { Child } from './children.js';
import type { View, Watched } from './view.js';

/** How long pools have to come back after their CRD was deleted and installed again. */
const restoreMilliseconds = 10 * 60_000;

/**
 * How much longer the workload's pool may still be on its way back. A CRD that is younger than the
 * workload was reinstalled, empty, and that says nothing of which pools are wanted.
 */
export function restoreTimeLeft(child: Child, { pools, poolsSeen }: View): number {
  const installed = Date.parse(pools?.crd.metadata.creationTimestamp ?? '');
  const created = Date.parse(child.metadata.creationTimestamp ?? '');
  if (poolsSeen.has(child.pool) || !(created < installed)) return 0;
  return Math.max(0, installed + restoreMilliseconds - Date.now());
}

/**
 * Asks the server whether a pool is as the cache has it: gone, or with labels that no longer match.
 * Deleting the CRD arrives as the deletion of each pool, so the CRD is read after the pool.
 */
export async function isReallyDeselected(
  name: string,
  pools: Watched,
  view: View,
): Promise<boolean> {
  const { client } = view.context;
  const selectable = (pool: LiveObject | undefined): unknown =>
    pool && [pool.metadata.uid, pool.metadata.generation, pool.metadata.labels];
  let pool: LiveObject | undefined;
  try {
    pool = await client.get(pools.definition, { name });
  } catch (error) {
    if (hasProblem(error, 'not-served')) return false;
    throw error;
  }
  if (!deepEqual(selectable(pool), selectable(pools.cache.get({ name })))) return false;
  if (pool !== undefined) return true;
  const crd = await client.get(builtIn.crds, pools.crd.metadata);
  return crd?.metadata.uid === pools.crd.metadata.uid && !crd.metadata.deletionTimestamp;
}
