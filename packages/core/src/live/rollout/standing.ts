import { formatDuration } from '../../model/index.js';
import type { Progress } from '../readiness.js';
import type {
  PoolAction,
  PoolState,
  PoolUpdate,
  RolloutPool,
  RolloutRecord,
  StageTimes,
} from './types.js';

/** A quota may refuse a pod only until an old one has gone. */
const refusalPatience = 30_000;

/** A pool's standing while the planner works on it. */
export interface Judged {
  readonly pool: RolloutPool;
  readonly state: PoolState;
  action: PoolAction;
  readonly cause?: string | undefined;
  /** When it fails, unless it is done by then. */
  readonly due?: number | undefined;
}

export interface StageSetting extends StageTimes {
  readonly record: RolloutRecord;
  readonly deadline: number;
  readonly now: number;
}

/** How the pool left the last completed rollout, if it has. */
export function updateOf({ workload }: RolloutPool, record: RolloutRecord): PoolUpdate | undefined {
  return workload?.update?.base === record.base ? workload.update : undefined;
}

export function isDue({ workload, wanted }: RolloutPool): boolean {
  return workload === undefined || workload.template !== wanted;
}

export function judge(pool: RolloutPool, setting: StageSetting): Judged {
  const is = (state: PoolState, cause?: string, due?: number): Judged => {
    return { pool, state, action: 'keep', cause, due };
  };
  const { record, ready, passed, deadline, now } = setting;
  const update = updateOf(pool, record);
  if (!isDue(pool) && update === undefined) return is('unchanged');
  if (pool.isOffline) return is('offline');
  if (isDue(pool) || !pool.workload || !update) {
    return pool.refusal === undefined ? is('waiting') : is('failed', pool.refusal);
  }

  const { progress } = pool.workload;
  if (progress.wanted === 0) return is('idle');
  // It gets its first pods only now, so its time has yet to start.
  if (update.replicas === 0) return is(passed === undefined ? 'waiting' : 'done');
  const start = Math.max(update.since, pool.onlineSince, record.started);
  const isSoaking = ready !== undefined && start <= ready;
  if (!progress.observed) return is(isSoaking ? 'done' : 'updating');
  if (isUp(progress, update)) return is('done');
  if (isSoaking && hasOnlyNewPods(progress)) {
    return is('failed', 'Its updated pods are not all available.');
  }
  const refusal = progress.failure?.cause === 'pods-refused' ? progress.failure : undefined;
  const due = start + (refusal ? Math.min(deadline, refusalPatience) : deadline);
  if (now < due) return is('updating', undefined, due);
  return refusal
    ? is('failed', `Its pods cannot be created: ${refusal.message}`)
    : is('failed', `It is not ready after ${formatDuration(deadline)}.`);
}

function isUp(progress: Progress, { replicas }: PoolUpdate): boolean {
  return hasOnlyNewPods(progress) && progress.availablePods >= Math.min(progress.wanted, replicas);
}

function hasOnlyNewPods({ updated, existing, exempt }: Progress): boolean {
  return updated >= existing - exempt;
}
