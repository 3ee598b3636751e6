import { ClusterError, hasProblem, isMigrating, keyText } from '@yurt-toolkit/cluster';
import { render, type Rendering, type Scope, wellKnownKeys } from '@yurt-toolkit/core/kinds';
import {
  conditionsOf,
  describeCauses,
  isObserved,
  type LiveObject,
  removalHeld,
} from '@yurt-toolkit/core/live';
import { ownValue } from '@yurt-toolkit/core/model';
import type { ControllerContext, Reconcile } from '../../runtime/controller.js';
import { Blocked, warn, wasReadBackEmpty, writeStatus } from '../shared/index.js';
import { childrenOf } from './adoption.js';
import { Executor, type Memory } from './executor.js';
import { describeProblem } from './faults.js';
import type { Pass } from './health.js';
import { History } from './history.js';
import { type Intent, readIntent, requireReadableOverriders } from './intent.js';
import { planFor } from './planning.js';
import { RemovalLog } from './removal.js';
import { statusOf } from './status.js';
import { View, type WorkloadKind } from './view.js';

/** What was worked out from one generation, so that a workload's new status costs no render. */
interface Generation {
  readonly number: number | undefined;
  readonly intent: Intent;
  readonly history: History;
  rendered?: { readonly scope: Scope; readonly revision: string; readonly rendering: Rendering };
}

/** What is kept of one resource between its passes. */
interface ResourceState extends Memory {
  readonly uid: string;
  readonly removals: RemovalLog;
  generation?: Generation;
}

/** Brings the workloads, revisions and status of a YurtAppSet or YurtAppDaemon in line with it. */
export class WorkloadReconciler {
  private readonly states = new Map<string, ResourceState>();
  private readonly view: View;

  constructor(context: ControllerContext, kind: WorkloadKind) {
    this.view = new View(context, kind);
  }

  readonly reconcile: Reconcile = async (key) => {
    const { context, owners, target, dialect } = this.view;
    const owner = owners.cache.get(key);
    if (owner === undefined || owner.metadata.deletionTimestamp || isMigrating(owner)) {
      this.states.delete(keyText(key));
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
    await this.report(owner, state, pass);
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

    const inUse = childrenOf(owner, this.view).map(
      ({ metadata }) => ownValue(metadata.labels, wellKnownKeys.revisionLabel) ?? '',
    );
    const revision = await revising(history.record(owner, new Set(inUse)));
    pass.revision = revision;
    const limit = intent.historyLimit;
    if (limit < 0) {
      const message = `spec.revisionHistoryLimit: It cannot be ${limit}, so no revision is deleted. Use 0 or more.`;
      pass.failures.push({ action: 'revise', message });
    }

    const rendering = this.render(owner, generation, revision.name);
    const subject = { view: this.view, owner, intent, removals: state.removals };
    const plan = planFor(subject, rendering);
    const executor = new Executor(subject, state);
    await executor.run(plan);
    pass.execution = { rendering, plan, pending: executor.pending };
    pass.failures.push(...executor.failures);
    if (executor.interruption) throw executor.interruption.error;
    if (limit >= 0) await revising(history.truncate(owner, revision.name, limit));
  }

  private generationOf(owner: LiveObject, state: ResourceState): Generation {
    const number = owner.metadata.generation;
    if (state.generation && state.generation.number === number) return state.generation;
    const intent = readIntent(owner, this.view);
    state.generation = { number, intent, history: new History(this.view, intent) };
    return state.generation;
  }

  private render(owner: LiveObject, generation: Generation, revision: string): Rendering {
    const { scope, target } = this.view;
    if (generation.rendered?.scope !== scope || generation.rendered.revision !== revision) {
      requireReadableOverriders(owner, generation.intent, this.view);
      const rendering = render(generation.intent.resource, scope, target, { revision });
      generation.rendered = { scope, revision, rendering };
    }
    const { rendering } = generation.rendered;
    const fatal = rendering.problems.find(({ pool }) => pool === undefined);
    if (fatal) throw new Blocked(describeProblem(fatal));
    return rendering;
  }

  private async report(owner: LiveObject, { taken }: ResourceState, pass: Pass): Promise<void> {
    const { context, owners, dialect } = this.view;
    const children = childrenOf(owner, this.view).filter(
      ({ metadata }) => !metadata.deletionTimestamp,
    );
    const status = statusOf({ ...pass, owner, children, taken }, dialect);
    const now = await writeStatus(context.client, owners, owner, status);
    if (now === owner) return;

    // Only news is an event, so that a restart of the controller writes nothing.
    const isNewSpec = !isObserved(owner);
    const isNews = (text: string): boolean =>
      isNewSpec || !conditionsOf(owner).some(({ message }) => message.includes(text));
    for (const action of new Set(pass.failures.map((failure) => failure.action))) {
      const message = describeCauses(pass.failures.filter((each) => each.action === action));
      if (isNews(message)) warn(context, owner, dialect.warningEvents[action], message);
    }
    for (const { type, reason, message } of conditionsOf(now)) {
      const isWarning = type === removalHeld || reason === 'NoFindPools';
      if (isWarning && isNews(message)) warn(context, owner, reason, message);
    }
  }
}
