import { ClusterError, hasProblem, isMigrating, keyText } from '@yurt-toolkit/cluster';
import { planNameOf, type RenderedObject, rolloutKeys } from '@yurt-toolkit/core/kinds';
import {
  conditionsOf,
  describeCauses,
  isObserved,
  type LiveObject,
  removalHeld,
  type Rollout,
} from '@yurt-toolkit/core/live';
import { deepEqual, groupBy, ownValue, textAt } from '@yurt-toolkit/core/model';
import type { ControllerContext, Reconcile } from '../../runtime/controller.js';
import type { RolloutFigures } from '../../runtime/metrics.js';
import { Blocked, warn, wasReadBackEmpty, writeStatus } from '../shared/index.js';
import { childrenOf } from './adoption.js';
import type { Backlog } from './backlog.js';
import { Census } from './census.js';
import { deferredCondition, rolloutCondition } from './dialects.js';
import { Executor, type Memory } from './executor.js';
import type { Pass } from './health.js';
import { History } from './history.js';
import { type Intent, readIntent, requireReadableOverriders } from './intent.js';
import { everyPool, planFor } from './planning.js';
import { RemovalLog } from './removal.js';
import { Renders } from './renders.js';
import { Staging } from './staging.js';
import { statusOf } from './status.js';
import { View, type WorkloadKind } from './view.js';

/** What was worked out from one spec, so that a pass costs only what has changed since. */
interface Generation {
  /** The generation's number, and the annotations that act like a part of the spec. */
  readonly key: { readonly generation?: number; readonly plan?: string; readonly restart?: string };
  readonly intent: Intent;
  readonly history: History;
  fleet?: Fleet | undefined;
}

interface Fleet {
  readonly renders: Renders;
  readonly staging: Staging | undefined;
  readonly census: Census;
  /** The pools that the next pass must look at. */
  due: Set<string>;
}

/** What is kept of one resource between its passes. */
interface ResourceState extends Memory {
  readonly uid: string;
  readonly removals: RemovalLog;
  generation?: Generation;
  /** What the last pass reported, if nothing failed in it. */
  reported?: { readonly owner: LiveObject; readonly rollout: Rollout | undefined } | undefined;
  rollout?: RolloutFigures | undefined;
}

/** Brings the workloads, revisions and status of a YurtAppSet or YurtAppDaemon in line with it. */
export class WorkloadReconciler {
  private readonly states = new Map<string, ResourceState>();
  private readonly view: View;

  constructor(context: ControllerContext, kind: WorkloadKind) {
    this.view = new View(context, kind);
    const rollouts = (): RolloutFigures[] =>
      [...this.states.values()].flatMap(({ rollout }) => rollout ?? []);
    context.metrics.rolloutSources.add(rollouts);
    context.signal.addEventListener('abort', () => context.metrics.rolloutSources.delete(rollouts));
  }

  readonly reconcile: Reconcile = async (key) => {
    const { context, owners, target, dialect } = this.view;
    const owner = owners.cache.get(key);
    if (owner === undefined || owner.metadata.deletionTimestamp || isMigrating(owner)) {
      this.states.delete(keyText(key));
      this.view.dropBacklog(key);
      return;
    }
    if (wasReadBackEmpty(owner, owners.definition, target)) {
      const message = `Its spec cannot be read as ${owner.apiVersion}: it was stored in another version, and nothing converts it. Its workloads are left as they are. Run "kubectl yurt doctor".`;
      warn(context, owner, dialect.warningEvents.render, message);
      return;
    }
    const known = this.states.get(keyText(key));
    const { uid } = owner.metadata;
    const state: ResourceState =
      known?.uid === uid
        ? known
        : { uid, results: new Map(), taken: new Set(), removals: new RemovalLog() };
    this.states.set(keyText(key), state);

    const pass: Pass = { failures: [] };
    const last = state.reported;
    state.reported = undefined;
    try {
      await this.converge(owner, state, pass);
    } catch (error) {
      if (error instanceof Blocked) {
        pass.failures.push({ action: 'render', message: error.message });
      } else {
        // What failed belongs in the status, but the first error is the one worth logging.
        if (pass.failures.length > 0) {
          await this.report(owner, state, pass).catch(() => undefined);
        }
        throw error;
      }
    }
    const { rollout, hasLooked = true } = pass.execution ?? {};
    const isCalm = pass.failures.length === 0;
    const hasNews = hasLooked || !isCalm || last?.owner !== owner || last.rollout !== rollout;
    const now = hasNews ? await this.report(owner, state, pass) : owner;
    if (isCalm) state.reported = { owner: now, rollout };
  };

  private async converge(owner: LiveObject, state: ResourceState, pass: Pass): Promise<void> {
    const generation = this.generationOf(owner, state);
    const { intent, history } = generation;
    pass.kind = intent.template.kind;
    const revising = <T>(work: Promise<T>): Promise<T> =>
      work.catch((error: unknown) => {
        if (error instanceof ClusterError && !hasProblem(error, 'conflict')) {
          pass.failures.push({ action: 'revise', message: error.message });
        }
        throw error;
      });

    const revision = await revising(history.record(owner));
    pass.revision = revision;
    const limit = intent.historyLimit;
    if (limit < 0) {
      const message = `spec.revisionHistoryLimit: It cannot be ${limit}, so no revision is deleted. Use 0 or more.`;
      pass.failures.push({ action: 'revise', message });
    }

    const backlog = this.view.takeBacklog(owner.metadata);
    const fleet = this.fleetOf(owner, state, revision.name, backlog);
    const { renders, staging, census, due } = fleet;
    const subject = { view: this.view, owner, intent, renders, removals: state.removals };
    if (staging === undefined) await revising(history.forgetRollout(owner));
    const rollout = staging && (await revising(staging.advance(subject, due, backlog)));
    state.rollout = rollout && figuresOf(owner, rollout);
    const restrain = (rendered: RenderedObject): RenderedObject | undefined =>
      staging && rollout ? staging.restrain(rendered, rollout.record, subject) : rendered;
    const plan = planFor(subject, due, census, restrain);

    const executor = new Executor(subject, state);
    await executor.run(plan);
    const { pending, failures } = executor;
    const refusals = staging?.noteRefusals(failures, subject) ?? [];
    staging?.noteChecks(subject);
    const withheld = plan.steps.flatMap(({ action, pool }) => (action === 'keep' ? pool : []));
    fleet.due = new Set([...pending, ...withheld, ...(plan.hold?.pools ?? [])]);
    for (const pool of due) {
      const isSelected = renders.byPool.has(pool);
      census.count(pool, childrenOf(owner, this.view, pool), isSelected);
      if (!isSelected && !fleet.due.has(pool)) state.results.delete(pool);
    }
    pass.execution = {
      selection: renders.selection,
      plan,
      pending,
      rollout,
      refusals,
      hasLooked: due.size > 0,
    };
    pass.census = census;
    pass.failures.push(...failures);
    if (executor.interruption) throw executor.interruption.error;
    if (limit >= 0) await revising(history.truncate(owner, revision.name, limit));
  }

  private generationOf(owner: LiveObject, state: ResourceState): Generation {
    const { generation, annotations } = owner.metadata;
    const plan = planNameOf(owner);
    const key = { generation, plan, restart: ownValue(annotations, rolloutKeys.restartedAt) };
    if (state.generation && deepEqual(state.generation.key, key)) return state.generation;
    const intent = readIntent(owner, this.view);
    // The marks of a plan come or go although the render is the same.
    if (state.generation?.key.plan !== plan) state.results.clear();
    state.generation = { key, intent, history: new History(this.view, intent) };
    return state.generation;
  }

  private fleetOf(
    owner: LiveObject,
    state: ResourceState,
    revision: string,
    backlog: Backlog,
  ): Fleet {
    const { view } = this;
    const generation = this.generationOf(owner, state);
    const { intent, history, fleet: known } = generation;
    // If this fails, the backlog is lost, and so the next pass must start afresh.
    generation.fleet = undefined;
    if (known?.renders.revision === revision && !backlog.overriders) {
      const changed = known.renders.update(backlog.nodePools, known.staging !== undefined);
      for (const pool of [...changed, ...backlog.workloads]) known.due.add(pool);
      return (generation.fleet = known);
    }
    requireReadableOverriders(owner, intent, view);
    const renders = new Renders(intent.resource, revision, view);
    const { plan } = generation.key;
    const staging = plan === undefined ? undefined : new Staging(plan, history, state);
    const census = new Census(revision);
    return (generation.fleet = {
      renders,
      staging,
      census,
      due: everyPool({ view, owner, renders }),
    });
  }

  /** For a pass that did not get as far as its pools. */
  private countAll(owner: LiveObject, { revision }: Pass): Census {
    const census = new Census(revision?.name ?? textAt(owner, ['status', 'currentRevision']) ?? '');
    const byPool = groupBy(childrenOf(owner, this.view), ({ pool }) => [pool]);
    for (const [pool, children] of byPool) census.count(pool, children, false);
    return census;
  }

  private async report(
    owner: LiveObject,
    { taken }: ResourceState,
    pass: Pass,
  ): Promise<LiveObject> {
    const { context, owners, dialect } = this.view;
    const census = pass.census ?? this.countAll(owner, pass);
    const status = statusOf({ ...pass, owner, census, taken }, dialect);
    const now = await writeStatus(context.client, owners, owner, status);
    if (now === owner) return owner;

    // Only news is an event, so that a restart of the controller writes nothing.
    const isNewSpec = !isObserved(owner);
    const isNews = (text: string): boolean =>
      isNewSpec || !conditionsOf(owner).some(({ message }) => message.includes(text));
    for (const action of new Set(pass.failures.map((failure) => failure.action))) {
      const message = describeCauses(pass.failures.filter((each) => each.action === action));
      if (isNews(message)) warn(context, owner, dialect.warningEvents[action], message);
    }
    for (const { type, reason, message } of conditionsOf(now)) {
      const isOfRollout = type === rolloutCondition || type === deferredCondition;
      const isStopped = type === rolloutCondition && pass.execution?.rollout?.problem !== undefined;
      const isWarning = type === removalHeld || reason === 'NoFindPools' || isStopped;
      if (isWarning && isNews(message)) warn(context, owner, reason, message);
      else if (isOfRollout && isNews(message))
        context.events.record(owner, 'Normal', reason, message);
    }
    // The cache's copy, by which the next pass knows that nobody else has written since.
    const cached = owners.cache.get(owner.metadata);
    return cached?.metadata.resourceVersion === now.metadata.resourceVersion ? cached : now;
  }
}

function figuresOf({ kind, metadata }: LiveObject, { phase, stages }: Rollout): RolloutFigures {
  const resource = { kind, namespace: metadata.namespace ?? '', name: metadata.name };
  return { resource, phase, stages: stages.map(({ name, counts }) => ({ name, counts })) };
}
