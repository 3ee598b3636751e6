import { count, listAt, quoteSome, valueAt } from '../model/index.js';
import { confirmationKey } from './confirmation.js';
import { hasCondition, type LiveObject } from './object.js';
import { isObserved } from './readiness.js';

/** The condition that a resource has while a removal is held, and `Stalled`'s reason for it. */
export const removalHeld = 'RemovalHeld';

/** Pools change one by one, so removals are counted together for this long. */
export const removalWindowMilliseconds = 10 * 60_000;

const freeRemovals = 2;
const freeShare = 0.1;

export type HoldReason =
  'claims' | 'no-pool' | 'too-many' | 'too-many-lately' | 'pools-reinstalled' | 'held-before';

/** A removal that waits for the user's word. */
export interface Hold {
  readonly reason: HoldReason;
  readonly pools: readonly string[];
  /** Set if it is these components of a PlatformAdmin that go. */
  readonly components?: readonly string[];
  /** The value of the annotation that releases it. */
  readonly confirmation: string;
  /** Whether the present value names some of these, but was used before. */
  readonly isSpent?: boolean;
}

/** What one resource is about to lose. */
export interface Removal {
  /** How many workloads go because their pools do. */
  readonly workloads: number;
  /** How many it had. */
  readonly outOf: number;
  readonly poolsLeft: number;
  readonly deletesClaims: boolean;
}

/** Why a removal needs the user's word, if it does. */
export function reasonToHold(removal: Removal): HoldReason | undefined {
  const { workloads, outOf, poolsLeft } = removal;
  if (removal.deletesClaims) return 'claims';
  if (workloads > 0 && poolsLeft === 0) return 'no-pool';
  return workloads > freeRemovals && workloads > outOf * freeShare ? 'too-many' : undefined;
}

/** Whether Kubernetes deletes volume claims along with this workload, or with some of its pods. */
export function deletesClaims(workload: unknown, when: 'whenDeleted' | 'whenScaled'): boolean {
  return (
    listAt(workload, ['spec', 'volumeClaimTemplates']).length > 0 &&
    valueAt(workload, ['spec', 'persistentVolumeClaimRetentionPolicy', when]) === 'Delete'
  );
}

/** Whether the controller holds a removal for the resource's present spec. */
export function isRemovalHeld(owner: LiveObject): boolean {
  return isObserved(owner) && hasCondition(owner, removalHeld);
}

/** Each completes "It is held because". */
export const holdCauses: Readonly<Record<HoldReason, string>> = {
  claims: 'it would delete volume claims',
  'no-pool': 'it would leave no pool',
  'too-many': 'it takes more than two workloads and more than a tenth of them',
  'too-many-lately':
    'with those of the last ten minutes it takes more than two workloads and a tenth of them',
  'pools-reinstalled': 'the NodePool CRD was just installed again, and pools may still return',
  'held-before': 'it is part of a larger one that was not confirmed',
};

export function describeHold({ reason, pools, components }: Hold): string {
  const subject = components ? `The removal of ${quoteSome(components)}` : 'A removal';
  return `${subject} in ${count(pools.length, 'pool')} (${quoteSome(pools)}) is held, because ${holdCauses[reason]}. The workloads keep running.`;
}

export function describeRelease({ confirmation, isSpent }: Hold): string {
  const spent = isSpent ? 'The present confirmation was used before, and counts only once. ' : '';
  return `${spent}Undo the change, or confirm it with "kubectl yurt apply --allow-removal" or with the annotation ${confirmationKey}: "${confirmation}".`;
}
