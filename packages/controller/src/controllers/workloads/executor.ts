import { setImmediate as nextTurn } from 'node:timers/promises';
import { isMigrating, keyOf } from '@yurt-toolkit/cluster';
import {
  controllerOf,
  type Deletion,
  isObserved,
  type LiveObject,
  mayHaveStuckPods,
  type Plan,
  type WriteStep,
} from '@yurt-toolkit/core/live';
import { deepEqual, quote } from '@yurt-toolkit/core/model';
import { fingerprintOf } from '../shared/index.js';
import { attempt, type Result, reused, type Task } from './attempts.js';
import { type Child, resourceFor, wholeObject } from './children.js';
import type { Action } from './dialects.js';
import { describeProblem, type Failure } from './faults.js';
import type { Subject } from './planning.js';
import { isReallyDeselected } from './removal.js';
import { freeStuckPods } from './stuck-pods.js';
import { requireKnownFields } from './unknown-fields.js';
import { createWorkload, updateWorkload, type Written } from './writes.js';

const concurrentWrites = 16;
const pastTense = { create: 'Created', update: 'Updated', delete: 'Deleted' };

/** What the passes over one resource leave for the next. It only saves work, and may be lost. */
export interface Memory {
  /** By pool, and then by task. */
  readonly results: Map<string, Map<string, Result>>;
  readonly taken: Set<Action>;
}

/** Whether this version of a workload has been compared with what its pool should have. */
export function hasChecked({ results }: Memory, { pool, fingerprint }: Child): boolean {
  const result = results.get(pool)?.get(pool);
  return result?.fingerprint === fingerprint && (result.isDone ?? result.failure !== undefined);
}

/** Carries out one plan: creates and updates the pools' workloads, then removes the rest. */
export class Executor {
  readonly failures: Failure[] = [];
  /** The pools with a step that is not done yet. */
  readonly pending = new Set<string>();
  /** A failure that is no pool's own, and ended the pass early. */
  interruption: { readonly error: unknown } | undefined;
  private readonly results = new Map<string, Map<string, Result>>();
  private ownerCheck: Promise<boolean> | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly memory: Memory,
  ) {}

  async run({ steps }: Plan<Child>): Promise<void> {
    const provisions: WriteStep<Child>[] = [];
    const deletions: Deletion<Child>[] = [];
    for (const step of steps) {
      if (step.action === 'delete') deletions.push(step);
      else if (step.action !== 'keep') provisions.push(step);
      else if (step.problem) {
        const action = step.workload ? 'update' : 'create';
        this.failures.push({ action, pool: step.pool, message: describeProblem(step.problem) });
      }
    }
    const leftovers = deletions.filter(({ cause }) => cause === 'left-over');
    const obstructed = new Set(leftovers.map(({ pool }) => pool));
    const due = provisions.filter(({ pool }) => !obstructed.has(pool));
    await this.perform(due.map((step) => this.provide(step)));
    await this.perform(this.ripe(deletions).map((step) => this.delete(step)));
    for (const pool of obstructed) this.pending.add(pool);
    await this.perform(due.flatMap((step) => this.freePods(step)));
    for (const { pool } of steps) this.memory.results.delete(pool);
    for (const [pool, results] of this.results) this.memory.results.set(pool, results);
  }

  /** Only in a StatefulSet that already was as it should be, since its status is of that spec. */
  private freePods({ pool, workload }: WriteStep<Child>): Task[] {
    if (workload?.kind !== 'StatefulSet' || !mayHaveStuckPods(workload.progress)) return [];
    const result = this.results.get(pool)?.get(pool);
    const isUntouched = result?.isDone === true && result.fingerprint === workload.fingerprint;
    return isUntouched ? [freeStuckPods(workload, this.subject.owner, this.subject.view)] : [];
  }

  /** The deletions that need wait no longer. */
  private ripe(deletions: readonly Deletion<Child>[]): Deletion<Child>[] {
    const { view, owner, removals } = this.subject;
    const unconfirmed = deletions.filter(
      (step) => step.cause === 'deselected' && !step.isConfirmed,
    );
    const leaving = unconfirmed.map(({ pool }) => pool);
    const wait = removals.timeToSettle(leaving, !isObserved(owner));
    if (wait > 0) {
      view.context.enqueue(owner.metadata, wait);
      for (const pool of leaving) this.pending.add(pool);
    }
    // A pool whose own step is not done keeps all it has: the replacement may not be there.
    return deletions.filter(({ pool }) => !this.pending.has(pool));
  }

  private provide({ action, pool, rendered, workload }: WriteStep<Child>): Task {
    const { view, owner } = this.subject;
    const run = async (): Promise<string | undefined> => {
      const goal = { view, owner, rendered: await requireKnownFields(rendered, view) };
      if (workload === undefined) return this.note(pool, await createWorkload(goal));
      const isAdopted = controllerOf(workload)?.uid !== owner.metadata.uid;
      if (isAdopted && !(await this.isOwnerUnchanged())) return undefined;
      return this.note(pool, await updateWorkload(goal, wholeObject(workload)));
    };
    const fingerprint = workload?.fingerprint;
    return { key: pool, pool, action, desired: rendered.object, fingerprint, run };
  }

  private delete({ pool, workload, cause, isConfirmed }: Deletion<Child>): Task {
    const { view, intent, removals } = this.subject;
    const { metadata, fingerprint } = workload;
    const nodePools = cause === 'deselected' ? intent.nodePools : undefined;
    const run = async (): Promise<string | undefined> => {
      if (!(await this.isOwnerUnchanged())) return undefined;
      if (nodePools && !(await isReallyDeselected(pool, nodePools, view))) return undefined;
      if (cause === 'deselected' && !isConfirmed) removals.record(pool);
      const preconditions = { uid: metadata.uid };
      const resource = resourceFor(workload.kind);
      if (await view.context.client.delete(resource, metadata, { preconditions })) {
        this.announce('delete', pool, workload);
      }
      return fingerprint;
    };
    return { key: metadata.uid, pool, action: 'delete', fingerprint, run };
  }

  private async perform(tasks: readonly Task[]): Promise<void> {
    const due: Task[] = [];
    for (const task of tasks) {
      const result = reused(this.lastResult(task), task);
      if (result) this.keep(task, result);
      else due.push(task);
    }
    // The workers share one iterator. A queue would hold promises for thousands of tasks at once.
    const waiting = due.values();
    const work = async (): Promise<void> => {
      for (const task of waiting) await this.tryIfStillDue(task);
    };
    await Promise.all(due.slice(0, concurrentWrites).map(work));
  }

  private async tryIfStillDue(task: Task): Promise<void> {
    const { view, owner } = this.subject;
    // After a restart no pool may need a request, and the Lease must be renewed meanwhile.
    await nextTurn();
    const now = view.owners.cache.get(owner.metadata);
    // A pause or an abort changes only an annotation.
    const isSteered = !deepEqual(now?.metadata.annotations, owner.metadata.annotations);
    const isDue = !this.interruption && !isSteered && this.isCurrent(now);
    if (isDue) this.keep(task, await attempt(task, this.lastResult(task)));
    else this.pending.add(task.pool);
  }

  private lastResult({ pool, key }: Task): Result | undefined {
    return this.memory.results.get(pool)?.get(key);
  }

  private keep({ key, pool }: Task, result: Result): void {
    const { view, owner } = this.subject;
    this.results.set(pool, (this.results.get(pool) ?? new Map<string, Result>()).set(key, result));
    // The last result may be all that keeps an earlier render in memory.
    this.memory.results.get(pool)?.delete(key);
    this.interruption ??= result.interruption;
    if (result.failure) this.failures.push(result.failure);
    if (!result.isDone) this.pending.add(pool);
    if (result.until === Infinity || result.interruption) return;
    view.context.enqueue(owner.metadata, Math.max(0, result.until - performance.now()));
  }

  private note(pool: string, written: Written | undefined): string | undefined {
    if (written === undefined) return undefined;
    const { workload, action } = written;
    if (action) this.announce(action, pool, workload);
    this.subject.view.workloads(workload.kind).written(workload);
    return fingerprintOf(workload);
  }

  private announce(action: keyof typeof pastTense, pool: string, workload: LiveObject): void {
    const { view, owner } = this.subject;
    const message = `${pastTense[action]} the ${workload.kind} ${quote(workload.metadata.name)} of the pool ${quote(pool)}.`;
    this.memory.taken.add(action);
    view.context.events.record(owner, 'Normal', view.dialect.normalEvents[action], message);
    view.context.log.debug({ object: keyOf(owner) }, message);
  }

  /** Adopting and deleting cannot be undone, so for those the cache's word is not enough. */
  private isOwnerUnchanged(): Promise<boolean> {
    const { view, owner } = this.subject;
    this.ownerCheck ??= view.context.client
      .get(view.owners.definition, owner.metadata)
      .then((now) => this.isCurrent(now));
    return this.ownerCheck;
  }

  private isCurrent(now: LiveObject | undefined): boolean {
    const { uid, generation } = this.subject.owner.metadata;
    if (now === undefined || now.metadata.deletionTimestamp || isMigrating(now)) return false;
    return now.metadata.uid === uid && now.metadata.generation === generation;
  }
}
