import { replicasPath } from '../kinds/shared/render/keys.js';
import { withValue } from '../kubernetes/index.js';
import { valueAt } from '../model/index.js';
import {
  type Confirmation,
  confirmationFor,
  confirmationOf,
  hasSummary,
  spelledOut,
  spentConfirmationKey,
  wordsFor,
} from './confirmation.js';
import { deletesClaims, type Hold, type HoldReason, reasonToHold } from './removal.js';
import { type Pools, type Step, stepsFor, type WriteStep } from './steps.js';
import { firstOrdinalOf, firstOrdinalPath, type PoolWorkload } from './workload.js';

/** What a resource's pools run, what they should run, and what bears on removing any of it. */
export interface Situation<W = PoolWorkload> extends Pools<W> {
  /** The resource's, as they are now: they change without a new generation. */
  readonly annotations: Readonly<Record<string, string>> | undefined;
  /** Whether nodes still carry the label of a pool whose NodePool is gone. */
  readonly hasStrandedNodes?: (pool: string) => boolean;
  /** If the plan is for some pools only: how many others have a workload, and keep it. */
  readonly otherPools?: number;
  /** The pools that lost their workloads, unconfirmed, within the window. */
  readonly recentlyRemoved?: readonly string[];
  /** That of the last plan. A summary no longer fits once some of its pools have gone. */
  readonly lastConfirmation?: Confirmation | undefined;
  /** Whether a removal is already held for this spec: see `isRemovalHeld`. */
  readonly wasHeld?: boolean;
  /** When the NodePool CRD was created, if that is within the window. */
  readonly poolsInstalled?: string | undefined;
}

export interface Plan<W = PoolWorkload> {
  readonly steps: readonly Step<W>[];
  readonly hold?: Hold | undefined;
  /** The resource's, with the pools that its summary has been found to stand for. */
  readonly confirmation?: Confirmation | undefined;
}

type StepWith<W> = Step<W> & { readonly workload: W };

const policyPath = ['spec', 'persistentVolumeClaimRetentionPolicy', 'whenScaled'];

/** What the controller does in each of a resource's pools. It reads and writes nothing itself. */
export function planWorkloads<W extends PoolWorkload>(situation: Situation<W>): Plan<W> {
  const wanted = stepsFor(situation);
  const confirmation = confirmationIn(situation, wanted);
  const steps = withConfirmation(wanted, confirmation, situation);
  const unconfirmed = unconfirmedAmong(steps, confirmation);
  const reason = unconfirmed.length > 0 ? holdReason(steps, unconfirmed, situation) : undefined;
  if (reason === undefined) return { steps, confirmation };

  const held = new Set<Step<W>>(unconfirmed);
  const pools = poolsOf(unconfirmed);
  const spent = unconfirmed.map(({ workload }) => workload.spentConfirmation);
  const isSpent = pools.some((pool) => confirmation?.names.has(pool));
  return {
    steps: steps.map((step) => (held.has(step) ? withheld(step) : step)),
    hold: { reason, pools, confirmation: confirmationFor(wordsFor(pools), spent), isSpent },
    confirmation,
  };
}

/** A summary is that of the pools that would be held without it. */
function confirmationIn<W extends PoolWorkload>(
  situation: Situation<W>,
  wanted: readonly Step<W>[],
): Confirmation | undefined {
  const { annotations, lastConfirmation } = situation;
  const written = confirmationOf(annotations);
  if (written === undefined || !hasSummary(written)) return written;
  const known = lastConfirmation?.digest === written.digest ? lastConfirmation : written;
  const steps = withConfirmation(wanted, known, situation);
  return spelledOut(known, poolsOf(unconfirmedAmong(steps, known)));
}

function unconfirmedAmong<W extends PoolWorkload>(
  steps: readonly Step<W>[],
  confirmation: Confirmation | undefined,
): StepWith<W>[] {
  return steps.filter(
    (step): step is StepWith<W> => isRemoval(step) && !isConfirmed(step, confirmation),
  );
}

function poolsOf(steps: readonly Step[]): string[] {
  return [...new Set(steps.map(({ pool }) => pool))].sort();
}

/** Whether Kubernetes would delete volume claims because of this step. */
export function losesClaims(step: Step): boolean {
  if (step.action === 'delete') return step.workload.deletesClaims.whenDeleted;
  if (step.action !== 'update') return false;
  const { rendered, workload } = step;
  const { firstOrdinal, progress } = workload;
  const start = firstOrdinalOf(rendered.object);
  const end = start + (rendered.object.spec?.replicas ?? progress.wanted);
  const keepsEveryPod = start <= firstOrdinal && end >= firstOrdinal + progress.wanted;
  if (keepsEveryPod || progress.wanted === 0) return false;
  return valueAt(rendered.object, policyPath) === undefined
    ? workload.deletesClaims.whenScaled
    : deletesClaims(rendered.object, 'whenScaled');
}

function isRemoval(step: Step): boolean {
  return isDeparture(step) || losesClaims(step);
}

function isDeparture(step: Step): boolean {
  return step.action === 'delete' && step.cause === 'deselected';
}

function isConfirmed({ pool, workload }: Step, confirmation: Confirmation | undefined): boolean {
  return (
    confirmation?.names.has(pool) === true && workload?.spentConfirmation !== confirmation.digest
  );
}

function withConfirmation<W extends PoolWorkload>(
  steps: readonly Step<W>[],
  confirmation: Confirmation | undefined,
  { hasStrandedNodes }: Situation<W>,
): Step<W>[] {
  // A summary does not say which pools it is for, so it may be for any new one.
  const mayCoverAny = confirmation !== undefined && hasSummary(confirmation);
  return steps.map((step) => {
    const isCovered = isConfirmed(step, confirmation) || (mayCoverAny && step.action === 'create');
    if (confirmation === undefined || !isCovered) {
      const stays = isDeparture(step) && hasStrandedNodes?.(step.pool) === true;
      const { pool, workload } = step;
      return stays ? { action: 'keep', pool, workload, cause: 'has-nodes' } : step;
    }
    if (step.action === 'delete') return { ...step, isConfirmed: true };
    // A confirmation that stays in Git must not cover the next slip too.
    const usesItUp = step.action === 'create' || (step.action === 'update' && losesClaims(step));
    const markPath = ['metadata', 'annotations', spentConfirmationKey];
    return usesItUp ? withRendered(step, markPath, confirmation.digest) : step;
  });
}

function holdReason<W extends PoolWorkload>(
  steps: readonly Step<W>[],
  unconfirmed: readonly StepWith<W>[],
  situation: Situation<W>,
): HoldReason | undefined {
  const { rendering, workloads, otherPools = 0, recentlyRemoved = [] } = situation;
  const { wasHeld, poolsInstalled = '' } = situation;
  const selected = new Set(rendering.pools);
  const gone = recentlyRemoved.filter((pool) => !selected.has(pool));
  const leaving = steps.filter(isDeparture).map(({ pool }) => pool);
  const reason = reasonToHold({
    workloads: new Set([...gone, ...leaving]).size,
    outOf: otherPools + new Set([...gone, ...workloads.map(({ pool }) => pool)]).size,
    poolsLeft: selected.size,
    deletesClaims: unconfirmed.some(losesClaims),
  });
  if (reason === 'too-many' && gone.length > 0) return 'too-many-lately';
  if (reason !== undefined) return reason;
  // A CRD that is younger than a workload was installed again, empty.
  const predatesPools = ({ workload }: StepWith<W>): boolean =>
    (workload.metadata.creationTimestamp ?? poolsInstalled) < poolsInstalled;
  if (unconfirmed.some(predatesPools)) return 'pools-reinstalled';
  return wasHeld === true ? 'held-before' : undefined;
}

/** The rest of an update goes on, with the pods that it has. */
function withheld<W extends PoolWorkload>(step: Step<W>): Step<W> {
  const { pool, workload } = step;
  if (step.action !== 'update') return { action: 'keep', pool, workload, cause: 'held' };
  const { firstOrdinal, progress } = step.workload;
  const unscaled = withRendered(step, replicasPath, progress.wanted);
  const isRenumbered = firstOrdinalOf(step.rendered.object) !== firstOrdinal;
  return isRenumbered ? withRendered(unscaled, firstOrdinalPath, firstOrdinal) : unscaled;
}

function withRendered<W>(
  step: WriteStep<W>,
  path: readonly string[],
  value: unknown,
): WriteStep<W> {
  const object = withValue(step.rendered.object, path, value);
  return { ...step, rendered: { ...step.rendered, object } };
}
