import { backoff, ClusterError, hasProblem, isGeneral } from '@yurt-toolkit/cluster';
import { deepEqual } from '@yurt-toolkit/core/model';
import { Blocked, Obstructed } from '../shared/index.js';
import type { Action } from './dialects.js';
import type { Failure } from './faults.js';

const longestRetryMilliseconds = 30_000;

/** One step of a plan, as work that can fail and be tried again. */
export interface Task {
  /** The pool, or the UID of a workload that is to go. */
  readonly key: string;
  readonly pool: string;
  readonly action: Action;
  readonly desired?: unknown;
  readonly fingerprint: string | undefined;
  /** Gives the fingerprint of the workload that it leaves, or nothing if it must wait. */
  readonly run: () => Promise<string | undefined>;
}

/** How a task last went. It holds until the render or the workload changes, or `until`. */
export interface Result {
  readonly desired: unknown;
  readonly fingerprint: string | undefined;
  readonly until: number;
  readonly isDone?: boolean;
  readonly failure?: Failure;
  readonly tries: number;
  /** Set for a failure that is no pool's own, so that other pools need not try. */
  readonly interruption?: { readonly error: unknown };
}

/** The last result, if trying again now could not give another. */
export function reused(last: Result | undefined, task: Task): Result | undefined {
  if (last === undefined || last.fingerprint !== task.fingerprint || last.interruption) return;
  // The words of a failure name fields of the render that it was found in.
  const isSame = last.failure
    ? last.desired === task.desired
    : deepEqual(last.desired, task.desired);
  if (!isSame || last.until <= performance.now()) return undefined;
  return last.desired === task.desired ? last : { ...last, desired: task.desired };
}

export async function attempt(task: Task, last: Result | undefined): Promise<Result> {
  const { pool, action, desired, fingerprint } = task;
  const tries = (last?.tries ?? 0) + 1;
  const later = (): Result => {
    const until = performance.now() + backoff(tries, longestRetryMilliseconds);
    return { desired, fingerprint, until, tries };
  };
  try {
    const left = await task.run();
    if (left === undefined) return later();
    return { desired, fingerprint: left, until: Infinity, isDone: true, tries: 0 };
  } catch (error) {
    if (hasProblem(error, 'conflict', 'not-found')) return later();
    const isExpected =
      error instanceof ClusterError || error instanceof Blocked || error instanceof Obstructed;
    if (!isExpected) return { ...later(), interruption: { error } };
    const failed = { ...later(), failure: { action, pool, message: error.message } };
    if (error instanceof Blocked) return { ...failed, until: Infinity };
    const isOwnToPool = error instanceof Obstructed || !isGeneral(error);
    return isOwnToPool ? failed : { ...failed, interruption: { error } };
  }
}
