import type { RenderedObject, Strategy } from '@yurt-toolkit/core/kinds';
import {
  type LiveObject,
  nodePoolOf,
  nodesOf,
  oldestFirst,
  planRollout,
  type PoolAction,
  presenceOf,
  readStrategy,
  type Rollout,
  type RolloutPool,
  rolloutPoolOf,
  type RolloutRecord,
  type RolloutSituation,
  sourceOf,
  stagedRender,
} from '@yurt-toolkit/core/live';
import { deepEqual } from '@yurt-toolkit/core/model';
import { Blocked } from '../shared/index.js';
import { adoptableBy, childrenOf } from './adoption.js';
import type { Backlog } from './backlog.js';
import { type Child, wholeObject } from './children.js';
import { hasChecked, type Memory } from './executor.js';
import { describeProblem, type Failure } from './faults.js';
import type { History } from './history.js';
import type { Subject } from './planning.js';
import { Renders } from './renders.js';

/** Node's timers cannot wait for weeks. */
const longestWait = 3_600_000;

/** What is known of one pool, until it or its workload changes. */
interface Entry {
  readonly pool: RolloutPool;
  readonly workload: Child | undefined;
  /** Absent if any node may be its own. */
  readonly nodePool: string | undefined;
}

/** The last answer for a pool that keeps its template. The executor knows a repeated failure by it. */
interface Kept {
  readonly from: readonly unknown[];
  readonly goal: RenderedObject | undefined;
}

/** Follows a RolloutPlan for one render of a resource. All that it keeps can be worked out again. */
export class Staging {
  private readonly entries = new Map<string, Entry>();
  private readonly kept = new Map<string, Kept>();
  /** What the API server said to the pools that tried to start. */
  private readonly refusals = new Map<string, string>();
  private readonly unchecked = new Set<string>();
  private plan:
    { readonly object: LiveObject | undefined; readonly strategy: Strategy | string } | undefined;
  private source: string | undefined;
  private completed:
    { readonly revision: string; readonly renders: Renders | undefined } | undefined;
  private last: { readonly situation: RolloutSituation; readonly rollout: Rollout } | undefined;
  private actions = new Map<string, PoolAction>();

  constructor(
    private readonly planName: string,
    private readonly history: History,
    private readonly memory: Memory,
  ) {}

  /** Decides what each pool does next, and stores that first. Adds the pools that must act to `due`. */
  async advance(subject: Subject, due: Set<string>, backlog: Backlog): Promise<Rollout> {
    const { view, owner, intent, renders } = subject;
    const strategy = this.refresh(subject, due, backlog);
    const { revision, selection } = renders;
    const rollout = this.planFor({
      strategy,
      pools: Array.from(this.entries.values(), ({ pool }) => pool),
      revision,
      source: (this.source ??= sourceOf(intent.resource, revision, selection.overrider)),
      annotations: owner.metadata.annotations,
      record: this.history.rolloutOf(owner),
      now: Date.now(),
    });
    await this.history.storeRollout(owner, revision, rollout.record);
    if (rollout.recheckAt !== undefined) {
      view.context.enqueue(
        owner.metadata,
        Math.min(Math.max(0, rollout.recheckAt - Date.now()), longestWait),
      );
    }

    this.actions = new Map();
    for (const stage of rollout.stages) {
      for (const { pool, action } of stage.pools) {
        if (action !== 'keep') this.actions.set(pool.name, action);
      }
    }
    // A halt is on record, and a new attempt must not meet the refusals of this one.
    const refused = rollout.record.halt ? [...this.refusals.keys()] : [];
    if (rollout.record.halt) this.refusals.clear();
    for (const pool of refused) this.readPool(pool, strategy, subject);
    for (const pool of this.actions.keys()) due.add(pool);
    return rollout;
  }

  /** What a pool should have for now. */
  restrain(
    rendered: RenderedObject,
    record: RolloutRecord,
    subject: Subject,
  ): RenderedObject | undefined {
    const name = rendered.pool ?? '';
    const entry = this.entries.get(name);
    if (entry === undefined) return undefined;
    const { pool, workload } = entry;
    const action = this.actions.get(name) ?? 'keep';
    const from = [rendered, workload?.fingerprint, record.completed.revision, action];
    const last = this.kept.get(name);
    if (action !== 'update' && last?.from.every((each, index) => each === from[index]))
      return last.goal;
    const goal = stagedRender({
      pool,
      action,
      record,
      rendered,
      live: workload && wholeObject(workload),
      completed: () =>
        this.renderAt(record.completed.revision, subject)?.byPool.get(name)?.rendered,
      now: Date.now(),
    });
    this.kept.set(name, { from, goal });
    return goal;
  }

  /** Notes which of the pools that started were refused, and gives those failures. */
  noteRefusals(failures: readonly Failure[], { view, owner }: Subject): Failure[] {
    const refused = failures.filter(({ pool = '' }) => this.actions.get(pool) === 'update');
    for (const { pool = '', message } of refused) {
      if (!this.refusals.has(pool)) view.context.enqueue(owner.metadata);
      this.refusals.set(pool, message);
    }
    return refused;
  }

  /** Asks for another pass if this one has checked a pool that the planner could not yet trust. */
  noteChecks({ view, owner }: Subject): void {
    for (const name of this.unchecked) {
      const entry = this.entries.get(name);
      if (entry?.workload && !hasChecked(this.memory, entry.workload)) continue;
      this.unchecked.delete(name);
      if (!entry?.pool.isUnchecked) continue;
      this.entries.set(name, { ...entry, pool: { ...entry.pool, isUnchecked: false } });
      view.context.enqueue(owner.metadata);
    }
  }

  /** The same object for as long as nothing has changed and no time has run out. */
  private planFor(situation: RolloutSituation): Rollout {
    const { last } = this;
    const { now } = situation;
    const isSame =
      last &&
      now < (last.rollout.recheckAt ?? Infinity) &&
      deepEqual({ ...last.situation, now }, situation);
    if (isSame) return last.rollout;
    this.last = { situation, rollout: planRollout(situation) };
    return this.last.rollout;
  }

  private refresh(subject: Subject, due: ReadonlySet<string>, backlog: Backlog): Strategy | string {
    const { view, renders } = subject;
    const object = view.plans?.cache.get({ name: this.planName });
    const stale = new Set(due);
    if (this.plan === undefined || this.plan.object !== object) {
      this.plan = { object, strategy: readStrategy(this.planName, object, view.target) };
      for (const name of renders.selection.pools) stale.add(name);
    }
    for (const [name, { nodePool }] of backlog.nodes.size > 0 ? this.entries : []) {
      if (nodePool === undefined || backlog.nodes.has(nodePool)) stale.add(name);
    }
    this.completed?.renders?.update(backlog.nodePools, false);
    for (const name of stale) this.readPool(name, this.plan.strategy, subject);
    return this.plan.strategy;
  }

  private readPool(name: string, strategy: Strategy | string, subject: Subject): void {
    const { view, owner, intent, renders } = subject;
    const { pool, rendered, problem } = renders.byPool.get(name) ?? {};
    if (pool === undefined) {
      for (const known of [this.entries, this.kept, this.refusals]) known.delete(name);
      return;
    }
    const [own] = oldestFirst(childrenOf(owner, view, name), intent.template.kind);
    const workload = own ?? (rendered && adoptableBy(rendered, owner, intent, view));
    const facts = rolloutPoolOf({
      pool,
      strategy,
      owner,
      rendered,
      refusal: problem ? describeProblem(problem) : this.refusals.get(name),
      presence: presenceOf(nodesOf(pool, rendered, view.nodeSource)),
      workload,
      whole: () => (workload ? wholeObject(workload) : owner),
    });
    if (facts.workload?.template === facts.wanted) this.refusals.delete(name);
    const mayBeDone = workload?.mark?.update !== undefined && workload.progress.observed;
    const isUnchecked = mayBeDone && !hasChecked(this.memory, workload);
    if (isUnchecked) this.unchecked.add(name);
    this.entries.set(name, {
      pool: isUnchecked ? { ...facts, isUnchecked } : facts,
      workload,
      nodePool: nodePoolOf(pool, rendered),
    });
  }

  private renderAt(revision: string, { view, owner, renders }: Subject): Renders | undefined {
    if (revision === renders.revision) return renders;
    if (this.completed?.revision !== revision) {
      this.completed = { revision, renders: undefined };
      const resource = this.history.resourceAt(owner, revision);
      try {
        this.completed = { revision, renders: resource && new Renders(resource, revision, view) };
      } catch (error) {
        if (!(error instanceof Blocked)) throw error;
      }
    }
    return this.completed.renders;
  }
}
