import { count, quote, quoteSome } from '../../model/index.js';
import type { PoolState, Rollout, StageStanding } from './types.js';

export interface RolloutSummary {
  /** The reason of the resource's conditions. */
  readonly reason: string;
  /** It names no count that changes with each pool, so that it is seldom written. */
  readonly message: string;
}

const tryAgain = 'Edit the resource, or try again with "kubectl yurt rollout resume".';
const approve = '"kubectl yurt rollout approve"';

/** What a rollout is doing, or why it does nothing. */
export function summarizeRollout(rollout: Rollout): RolloutSummary {
  const { phase, problem = '', record, current } = rollout;
  if (phase === 'no-plan') return { reason: 'NoRolloutPlan', message: problem };
  if (phase === 'failed' || phase === 'aborted') {
    const reason = phase === 'failed' ? 'RolloutHalted' : 'RolloutAborted';
    const effect = record.halt?.isRolledBack
      ? `The updated pools return to the revision ${quote(record.completed.revision)}.`
      : 'No further pool starts.';
    const nextStep = record.halt ? tryAgain : 'Repair those pools, or edit the resource.';
    return { reason, message: `${problem} ${effect} ${nextStep}` };
  }
  if (phase === 'paused') {
    const message = 'The rollout is paused. Go on with "kubectl yurt rollout resume".';
    return { reason: 'RolloutPaused', message };
  }
  if (current) return summarizeStage(current);
  if (phase !== 'complete')
    return { reason: 'StageUpdating', message: 'The last pools are updating.' };
  return { reason: 'RolloutComplete', message: 'Every stage has passed.' };
}

/** The names of the pools in one state. */
export function poolsIn(stages: readonly StageStanding[], wanted: PoolState): string[] {
  return stages
    .filter(({ counts }) => counts[wanted] > 0)
    .flatMap(({ pools }) => pools.filter(({ state }) => state === wanted))
    .map(({ pool }) => pool.name)
    .sort();
}

function summarizeStage(stage: StageStanding): RolloutSummary {
  const subject = `The stage ${quote(stage.name)}`;
  switch (stage.state) {
    case 'awaiting-approval':
      return { reason: 'AwaitingApproval', message: `${subject} waits for ${approve}.` };
    case 'awaiting-pools': {
      const offline = poolsIn([stage], 'offline');
      const message = `${subject} waits for ${count(offline.length, 'offline pool')}: ${quoteSome(offline)}. To go on regardless, run ${approve}.`;
      return { reason: 'AwaitingPools', message };
    }
    case 'unproven': {
      const message = `${subject} has proved nothing, because each of its pools is offline, is scaled to 0, has failed or does not get the change. To go on regardless, run ${approve}.`;
      return { reason: 'StageUnproven', message };
    }
    case 'soaking': {
      const end = new Date(Math.min(stage.soakEnds ?? 0, 8.64e15))
        .toISOString()
        .replace(/\.\d+Z$/, 'Z');
      return { reason: 'StageSoaking', message: `${subject} is ready, and soaks until ${end}.` };
    }
    default:
      return { reason: 'StageUpdating', message: `${subject} is updating.` };
  }
}
