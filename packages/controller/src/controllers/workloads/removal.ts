import { builtIn, hasProblem } from '@yurt-toolkit/cluster';
import {
  type Confirmation,
  type LiveObject,
  removalWindowMilliseconds,
} from '@yurt-toolkit/core/live';
import { deepEqual } from '@yurt-toolkit/core/model';
import type { Watched } from '../shared/index.js';
import type { View } from './view.js';

/** One command relabels many pools, one after another, and should be judged as a whole. */
const settleMilliseconds = 2000;

/** One resource's removals in time. `now` is in milliseconds, on any clock that only goes forward. */
export class RemovalLog {
  /** As the last plan has read it. */
  confirmation: Confirmation | undefined;
  private readonly removedAt = new Map<string, number>();
  private leaving = { pools: '', since: 0 };

  constructor(private readonly now: () => number = () => performance.now()) {}

  record(pool: string): void {
    this.removedAt.set(pool, this.now());
  }

  /** The pools that were recorded within the window. */
  recent(): string[] {
    for (const [pool, time] of this.removedAt) {
      if (this.now() - time > removalWindowMilliseconds) this.removedAt.delete(pool);
    }
    return [...this.removedAt.keys()];
  }

  /** How much longer these pools must be the only ones that leave. An edit needs no such wait. */
  timeToSettle(leaving: readonly string[], isEdited: boolean): number {
    const pools = leaving.toSorted().join();
    if (pools !== this.leaving.pools) {
      this.leaving = { pools, since: isEdited ? -Infinity : this.now() };
    }
    return pools === '' ? 0 : Math.max(0, this.leaving.since + settleMilliseconds - this.now());
  }
}

/** When the NodePool CRD was created, if that is so recent that pools may be on their way back. */
export function recentlyInstalled({ crd }: Watched): string | undefined {
  const created = crd.metadata.creationTimestamp;
  return Date.now() - Date.parse(created ?? '') < removalWindowMilliseconds ? created : undefined;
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
