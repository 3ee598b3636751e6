import {
  isDue,
  type Rollout,
  type RolloutSummary,
  summarizeRollout,
} from '@yurt-toolkit/core/live';
import { describePools, type WantedCondition } from '../shared/index.js';
import { deferredCondition, rolloutCondition } from './dialects.js';

/** What a resource's rollout adds to its health. */
export interface RolloutHealth {
  /** Set while its stages have something left to do, or cannot do it. It then answers for the pools. */
  readonly stage?: RolloutSummary | undefined;
  readonly isStopped?: boolean;
  /** A silent site is neither a failure nor a success. */
  readonly offline: ReadonlySet<string>;
  /** The pools that can be reached and are still to be updated. */
  readonly due: readonly string[];
  /** A sentence that names the pools which were passed over, if there are any. */
  readonly deferred: string;
  readonly conditions: readonly WantedCondition[];
}

export function rolloutHealth(rollout: Rollout | undefined): RolloutHealth {
  if (rollout === undefined) return { offline: new Set(), due: [], deferred: '', conditions: [] };
  const offline = new Set<string>();
  const [due, passedOver]: [string[], string[]] = [[], []];
  for (const stage of rollout.stages) {
    for (const { pool, state } of stage.pools) {
      if (pool.isOffline) offline.add(pool.name);
      if (state === 'waiting') due.push(pool.name);
      if (state === 'offline' && stage.state !== 'pending' && isDue(pool))
        passedOver.push(pool.name);
    }
  }
  const summary = summarizeRollout(rollout);
  const isComplete = rollout.phase === 'complete';
  const conditions: WantedCondition[] = [
    { type: rolloutCondition, status: isComplete ? 'True' : 'False', ...summary },
  ];
  const deferred =
    passedOver.length > 0
      ? `The update waits for a ready node in ${describePools(passedOver)}.`
      : '';
  if (deferred)
    conditions.push({
      type: deferredCondition,
      status: 'True',
      reason: 'PoolsOffline',
      message: deferred,
    });
  const stage = isComplete || rollout.isSettled ? undefined : summary;
  return { stage, isStopped: rollout.problem !== undefined, offline, due, deferred, conditions };
}
