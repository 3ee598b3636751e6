import {
  backoff,
  ClusterError,
  hasProblem,
  isGeneral,
  type LiveObject,
} from '@yurt-toolkit/cluster';
import { isBetaSet, type RenderedObject, type Rendering } from '@yurt-toolkit/core/kinds';
import { deepEqual, formatPath, quote } from '@yurt-toolkit/core/model';
import PQueue from 'p-queue';
import { keyText } from '../../runtime/keys.js';
import { Blocked, isMigrating, Obstructed } from '../shared/index.js';
import { type Child, resourceFor, stampOf, wholeObject } from './children.js';
import { byPool, childrenOf, orphanFor } from './claims.js';
import { type Action, dialectOf } from './dialects.js';
import { describeProblem, type Failure } from './faults.js';
import type { Intent } from './intent.js';
import { isReallyDeselected, restoreTimeLeft } from './removal.js';
import type { View } from './view.js';
import { createWorkload, updateWorkload, type Written } from './writes.js';

const concurrentWrites = 16;
const longestRetryMilliseconds = 30_000;
const pastTense = { create: 'Created', update: 'Updated', delete: 'Deleted' };

/** How a workload last compared with its render. It holds until either changes, or `until`. */
interface Verdict {
  readonly desired: unknown;
  readonly stamp: string | undefined;
  readonly until: number;
  readonly failure?: Failure;
  readonly failures: number;
}

/** What the passes over one resource leave for the next. It only saves work, and may be lost. */
export interface Memory {
  /** By pool, or by UID for a workload that is to go. */
  verdicts: Map<string, Verdict>;
  readonly taken: Set<Action>;
}

interface Task {
  readonly key: string;
  readonly pool: string;
  readonly action: Action;
  readonly desired?: unknown;
  readonly stamp: string | undefined;
  /** Gives the stamp of the workload that it leaves, or nothing if it must wait. */
  readonly run: () => Promise<string | undefined>;
}

/** One pass over a resource's pools: creates and updates their workloads, then removes the rest. */
export class Rollout {
  readonly failures: Failure[] = [];
  /** A failure that is no pool's own, and ended the pass early. */
  interruption: { readonly error: unknown } | undefined;
  private readonly verdicts = new Map<string, Verdict>();
  private confirmation: Promise<boolean> | undefined;

  constructor(
    private readonly view: View,
    private readonly owner: LiveObject,
    private readonly intent: Intent,
    private readonly memory: Memory,
  ) {}

  async run({ pools, objects, problems }: Rendering): Promise<void> {
    const { kind } = this.intent.template;
    const running = byPool(childrenOf(this.owner, this.view), kind);
    for (const { pool = '', ...problem } of problems) {
      const action = running.has(pool) ? 'update' : 'create';
      this.failures.push({ action, pool, message: describeProblem(problem) });
    }
    await this.perform(objects.flatMap((each) => this.provide(each, running.get(each.pool ?? ''))));

    // A pool that failed keeps all it has, since what was to replace it may not be there.
    const failed = new Set(this.failures.map(({ pool }) => pool));
    const selected = new Set(pools);
    const present = byPool(childrenOf(this.owner, this.view), kind);
    const unwanted = [...present].flatMap(([pool, rivals]) => {
      if (failed.has(pool)) return [];
      const isLeaving = !selected.has(pool);
      return rivals.slice(isLeaving ? 0 : 1).flatMap((child) => this.remove(child, isLeaving));
    });
    await this.perform(unwanted);
    this.memory.verdicts = this.verdicts;
  }

  private provide(rendered: RenderedObject, [senior]: readonly Child[] = []): Task[] {
    const { view, owner, intent } = this;
    const { pool = '', object: desired } = rendered;
    const own = senior?.kind === desired.kind ? senior : undefined;
    if (senior && !own && isBetaSet(intent.written)) {
      const message = `${formatPath(intent.template.path)}: This YurtAppSet runs ${senior.kind}s, and that cannot change. Restore the template, or create a set with another name.`;
      this.failures.push({ action: 'update', pool, message });
      return [];
    }
    if (own?.metadata.deletionTimestamp) return [];
    const child = own ?? orphanFor(pool, desired, intent, view);
    const goal = { view, owner, rendered };
    const run = async (): Promise<string | undefined> => {
      if (child === undefined) return this.note(pool, await createWorkload(goal));
      if (child !== own && !(await this.isOwnerConfirmed())) return undefined;
      return this.note(pool, await updateWorkload(goal, wholeObject(child)));
    };
    const action = child ? 'update' : 'create';
    return [{ key: pool, pool, action, desired, stamp: child?.stamp, run }];
  }

  private remove(child: Child, isLeaving: boolean): Task[] {
    const { view, owner } = this;
    const { metadata, pool, stamp } = child;
    if (metadata.deletionTimestamp) return [];
    const nodePools = isLeaving && this.intent.selectsNodePools ? view.pools : undefined;
    const wait = nodePools ? restoreTimeLeft(child, view) : 0;
    if (wait > 0) {
      view.context.enqueue(owner.metadata, wait);
      return [];
    }
    const run = async (): Promise<string | undefined> => {
      if (!(await this.isOwnerConfirmed())) return undefined;
      if (nodePools && !(await isReallyDeselected(pool, nodePools, view))) return undefined;
      const preconditions = { uid: metadata.uid };
      if (await view.context.client.delete(resourceFor(child.kind), metadata, { preconditions })) {
        this.announce('delete', pool, child);
      }
      return stamp;
    };
    return [{ key: metadata.uid, pool, action: 'delete', stamp, run }];
  }

  private async perform(tasks: readonly Task[]): Promise<void> {
    const queue = new PQueue({ concurrency: concurrentWrites });
    const due = tasks.filter((task) => !this.reusesVerdict(task));
    await queue.addAll(due.map((task) => () => this.attempt(task)));
  }

  private reusesVerdict(task: Task): boolean {
    const known = this.memory.verdicts.get(task.key);
    if (known === undefined || known.stamp !== task.stamp) return false;
    // The words of a failure name fields of the render that it was found in.
    const isSame = known.failure
      ? known.desired === task.desired
      : deepEqual(known.desired, task.desired);
    if (!isSame || known.until <= performance.now()) return false;
    this.keep(
      task.key,
      known.desired === task.desired ? known : { ...known, desired: task.desired },
    );
    return true;
  }

  private async attempt({ key, pool, action, desired, stamp, run }: Task): Promise<void> {
    if (this.interruption || !this.isCurrent(this.view.owners.cache.get(this.owner.metadata))) {
      return;
    }
    const failures = (this.memory.verdicts.get(key)?.failures ?? 0) + 1;
    const retryAt = performance.now() + backoff(failures, longestRetryMilliseconds);
    try {
      const left = await run();
      if (left === undefined) this.keep(key, { desired, stamp, until: retryAt, failures });
      else this.keep(key, { desired, stamp: left, until: Infinity, failures: 0 });
    } catch (error) {
      if (hasProblem(error, 'conflict', 'not-found')) {
        this.keep(key, { desired, stamp, until: retryAt, failures });
        return;
      }
      const isOwnToPool = error instanceof ClusterError ? !isGeneral(error) : isObstacle(error);
      if (!isOwnToPool) this.interruption ??= { error };
      if (!(error instanceof ClusterError || isObstacle(error))) return;
      const failure = { action, pool, message: error.message };
      const until = error instanceof Blocked ? Infinity : retryAt;
      this.keep(key, { desired, stamp, until, failure, failures });
    }
  }

  private keep(key: string, verdict: Verdict): void {
    this.verdicts.set(key, verdict);
    if (verdict.failure) this.failures.push(verdict.failure);
    if (verdict.until === Infinity) return;
    this.view.context.enqueue(this.owner.metadata, Math.max(0, verdict.until - performance.now()));
  }

  private note(pool: string, { workload, action }: Written): string {
    if (action) this.announce(action, pool, workload);
    this.view.workloads(workload.kind).written(workload);
    return stampOf(workload);
  }

  private announce(action: keyof typeof pastTense, pool: string, workload: LiveObject): void {
    const { context, owners } = this.view;
    const message = `${pastTense[action]} the ${workload.kind} ${quote(workload.metadata.name)} of the pool ${quote(pool)}.`;
    this.memory.taken.add(action);
    context.events.record(
      this.owner,
      'Normal',
      dialectOf(owners.definition).normalEvents[action],
      message,
    );
    context.log.debug({ object: keyText(this.owner.metadata) }, message);
  }

  /** Adopting and deleting cannot be undone, so for those the cache's word is not enough. */
  private isOwnerConfirmed(): Promise<boolean> {
    const { context, owners } = this.view;
    this.confirmation ??= context.client
      .get(owners.definition, this.owner.metadata)
      .then((now) => this.isCurrent(now));
    return this.confirmation;
  }

  private isCurrent(now: LiveObject | undefined): boolean {
    const { uid, generation } = this.owner.metadata;
    if (now === undefined || now.metadata.deletionTimestamp || isMigrating(now)) return false;
    return now.metadata.uid === uid && now.metadata.generation === generation;
  }
}

function isObstacle(error: unknown): error is Blocked | Obstructed {
  return error instanceof Blocked || error instanceof Obstructed;
}
