import {
  ClusterError,
  conditionsOf,
  hasProblem,
  type LiveObject,
  numberAt,
  type ObjectKey,
} from '@yurt-toolkit/cluster';
import {
  isBetaSet,
  render,
  type Rendering,
  type Scope,
  wellKnownKeys,
} from '@yurt-toolkit/core/kinds';
import { ownValue } from '@yurt-toolkit/core/model';
import { keyText } from '../../runtime/keys.js';
import { Blocked, isMigrating, warn, wasReadBackEmpty, writeStatus } from '../shared/index.js';
import { childrenOf } from './claims.js';
import { type Dialect, dialectOf } from './dialects.js';
import { describeProblem, type Failure } from './faults.js';
import { type CurrentRevision, History } from './history.js';
import { type Intent, readIntent, requireReadableOverriders } from './intent.js';
import { type Memory, Rollout } from './rollout.js';
import { describeFailures, statusOf } from './status.js';
import type { View } from './view.js';

const staleLegacy =
  'spec.legacy: It is ignored, because the pools or tweaks have changed since this set was stored from v1alpha1. Remove it, or apply the v1alpha1 manifest again.';

/** What was worked out from one generation, so that a workload's new status costs no render. */
interface Plan {
  readonly generation: number | undefined;
  readonly intent: Intent;
  readonly history: History;
  rendered?: { readonly scope: Scope; readonly revision: string; readonly rendering: Rendering };
}

interface Dossier extends Memory {
  readonly uid: string;
  plan?: Plan;
}

/** How far a pass got. */
interface Progress {
  readonly failures: Failure[];
  kind?: string;
  ignoresLegacy?: boolean;
  revision?: CurrentRevision;
  rendering?: Rendering;
}

/** Brings the workloads, revisions and status of a YurtAppSet or YurtAppDaemon in line with it. */
export class Reconciler {
  private readonly dossiers = new Map<string, Dossier>();
  private readonly dialect: Dialect;

  constructor(private readonly view: View) {
    this.dialect = dialectOf(view.owners.definition);
  }

  async reconcile(key: ObjectKey): Promise<void> {
    const { context, owners, target } = this.view;
    const owner = owners.cache.get(key);
    if (owner === undefined || owner.metadata.deletionTimestamp || isMigrating(owner)) {
      this.dossiers.delete(keyText(key));
      return;
    }
    if (wasReadBackEmpty(owner, owners.definition, target)) {
      const message = `Its spec cannot be read as ${owner.apiVersion}: it was stored in another version, and nothing converts it. Its workloads are left as they are. Run "kubectl yurt doctor".`;
      warn(context, owner, this.dialect.warningEvents.render, message);
      return;
    }
    const known = this.dossiers.get(keyText(key));
    const { uid } = owner.metadata;
    const dossier: Dossier =
      known?.uid === uid ? known : { uid, verdicts: new Map(), taken: new Set() };
    this.dossiers.set(keyText(key), dossier);

    const progress: Progress = { failures: [] };
    try {
      await this.converge(owner, dossier, progress);
    } catch (error) {
      if (error instanceof Blocked) {
        progress.failures.push({ action: 'render', message: error.message });
      } else {
        // What failed belongs in the status, but the first error is the one worth logging.
        if (progress.failures.length > 0) {
          await this.report(owner, dossier, progress).catch(() => undefined);
        }
        throw error;
      }
    }
    await this.report(owner, dossier, progress);
  }

  private async converge(owner: LiveObject, dossier: Dossier, progress: Progress): Promise<void> {
    const plan = this.planFor(owner, dossier);
    const { intent, history } = plan;
    progress.kind = intent.template.kind;
    progress.ignoresLegacy = isBetaSet(intent.written) && intent.written.spec?.legacy !== undefined;
    const revising = <T>(work: Promise<T>): Promise<T> =>
      work.catch((error: unknown) => {
        if (error instanceof ClusterError && !hasProblem(error, 'conflict')) {
          progress.failures.push({ action: 'revise', message: error.message });
        }
        throw error;
      });

    const inUse = childrenOf(owner, this.view).map(
      ({ metadata }) => ownValue(metadata.labels, wellKnownKeys.revisionLabel) ?? '',
    );
    const revision = await revising(history.record(owner, new Set(inUse)));
    progress.revision = revision;
    const limit = intent.historyLimit;
    if (limit < 0) {
      const message = `spec.revisionHistoryLimit: It cannot be ${limit}, so no revision is deleted. Use 0 or more.`;
      progress.failures.push({ action: 'revise', message });
    }

    progress.rendering = this.render(owner, plan, revision.name);
    const rollout = new Rollout(this.view, owner, intent, dossier);
    await rollout.run(progress.rendering);
    progress.failures.push(...rollout.failures);
    if (rollout.interruption) throw rollout.interruption.error;
    if (limit >= 0) await revising(history.truncate(owner, revision.name, limit));
  }

  private planFor(owner: LiveObject, dossier: Dossier): Plan {
    const { generation } = owner.metadata;
    if (dossier.plan && dossier.plan.generation === generation) return dossier.plan;
    const intent = readIntent(owner, this.view);
    dossier.plan = { generation, intent, history: new History(this.view, intent) };
    return dossier.plan;
  }

  private render(owner: LiveObject, plan: Plan, revision: string): Rendering {
    const { scope, target } = this.view;
    if (plan.rendered?.scope !== scope || plan.rendered.revision !== revision) {
      requireReadableOverriders(owner, plan.intent, this.view);
      const rendering = render(plan.intent.resource, scope, target, { revision });
      plan.rendered = { scope, revision, rendering };
    }
    const { rendering } = plan.rendered;
    const fatal = rendering.problems.find(({ pool }) => pool === undefined);
    if (fatal) throw new Blocked(describeProblem(fatal));
    return rendering;
  }

  private async report(owner: LiveObject, { taken }: Dossier, progress: Progress): Promise<void> {
    const { context, owners } = this.view;
    const children = childrenOf(owner, this.view).filter(
      ({ metadata }) => !metadata.deletionTimestamp,
    );
    const status = statusOf({ ...progress, owner, children, taken }, this.dialect);
    const now = await writeStatus(context.client, owners, owner, status);
    if (now === owner) return;
    owners.cache.written(now);

    // Only news is an event, so that a restart of the controller writes nothing.
    const isNewSpec =
      numberAt(owner, ['status', 'observedGeneration']) !== owner.metadata.generation;
    const isNews = (text: string): boolean =>
      isNewSpec || !conditionsOf(owner).some(({ message }) => message.includes(text));
    for (const action of new Set(progress.failures.map((failure) => failure.action))) {
      const message = describeFailures(progress.failures.filter((each) => each.action === action));
      if (isNews(message)) warn(context, owner, this.dialect.warningEvents[action], message);
    }
    if (isNewSpec && progress.ignoresLegacy === true) {
      warn(context, owner, 'StaleLegacy', staleLegacy);
    }
    const noPool = conditionsOf(now).find(({ reason }) => reason === 'NoFindPools');
    if (noPool && isNews(noPool.message)) warn(context, owner, noPool.reason, noPool.message);
  }
}
