import {
  isRenderable,
  render,
  type RenderedObject,
  type ScopeEntry,
  selectedPools,
  selectsNodePools,
} from '@yurt-toolkit/core/kinds';
import {
  digestOfRender,
  type Drift,
  driftOf,
  isBehind,
  isObserved,
  isPoolOffline,
  isRemovalHeld,
  type LiveObject,
  markOf,
  planWorkloads,
  type PoolWorkload,
  type Step,
  summarize,
} from '@yurt-toolkit/core/live';
import { byName, numberAt, textAt } from '@yurt-toolkit/core/model';
import { liveEntry } from '../facts/facts.js';
import type { Evidence } from './evidence.js';
import { wholeWorkload } from './feeds.js';
import { type PoolHealth, progressing, stuck, type Verdict } from './health.js';
import { compareVersions, versionOf } from './versions.js';
import { describeWorkload, judgeWorkload } from './workload.js';

interface Running extends PoolWorkload {
  readonly live: LiveObject;
}

const reasons = {
  absent: 'There is no such NodePool. Create it, or take it out of spec.pools.',
  deselected: 'The pool is no longer selected, and its workload is yet to be removed.',
  held: 'The pool is no longer selected. Its workload runs until the removal is confirmed.',
  stranded: "Its NodePool is gone. The workload stays while nodes carry the pool's label.",
  behind: 'It has missed an update. Create the NodePool again, or take the label off its nodes.',
  offline: 'The NodePool has no ready node.',
};

/** Each pool that a workload resource selects, names or still has a workload in, by name. */
export function judgePools(object: LiveObject, evidence: Evidence): PoolHealth[] {
  const workloads = evidence.workloadsOf(object).flatMap((live): Running[] => {
    const summary = summarize(live);
    return summary ? [{ ...summary, live }] : [];
  });
  const entry = liveEntry(object, evidence.settings);
  const { steps, absent } = planOf(object, entry, workloads, evidence);
  const chosen = entry ? selectedPools(entry.resource, evidence.scope, entry.target) : [];
  const nodePools = new Map(chosen.map((pool) => [pool.name, pool.entry?.resource]));
  const pools = steps.map((step): PoolHealth => {
    const workload = step.workload && describeWorkload(step.workload.live);
    const verdict = judgeStep(step, object, evidence);
    const nodePool = workload && nodePools.get(step.pool);
    const judged = withNodes(verdict, nodePool);
    return { name: step.pool, ...judged, workload, ...contentOf(step, object, evidence) };
  });
  const covered = new Set(pools.map(({ name }) => name));
  const missing = absent.filter((name) => !covered.has(name));
  return [...pools, ...missing.map((name) => ({ name, ...stuck(reasons.absent) }))].sort(byName);
}

function planOf(
  object: LiveObject,
  entry: ScopeEntry | undefined,
  workloads: readonly Running[],
  evidence: Evidence,
): { steps: readonly Step<Running>[]; absent: readonly string[] } {
  const { resource, target } = entry ?? {};
  if (resource === undefined || target === undefined || !isRenderable(resource)) {
    const kept = (workload: Running): Step<Running> => ({
      action: 'keep',
      pool: workload.pool,
      workload,
      cause: 'problem',
    });
    return { steps: workloads.map(kept), absent: [] };
  }
  const rendering = render(resource, evidence.scope, target);
  const keepsStranded = target.openyurt === 'embedded' && selectsNodePools(resource);
  const { steps } = planWorkloads({
    resource,
    rendering,
    workloads,
    annotations: object.metadata.annotations,
    wasHeld: isRemovalHeld(object),
    hasStrandedNodes: (pool) => keepsStranded && evidence.hasStrandedNodes(pool),
  });
  return { steps, absent: rendering.absent ?? [] };
}

/** What a pool runs, what it should, and what others have done to its workload. */
function contentOf(
  step: Step<Running>,
  owner: LiveObject,
  evidence: Evidence,
): Pick<PoolHealth, 'running' | 'wanted' | 'behind' | 'drift'> {
  const rendered = 'rendered' in step ? step.rendered.object : undefined;
  const workload = step.workload?.live;
  if (workload === undefined) return { wanted: rendered && versionOf(rendered) };
  const drift = 'rendered' in step ? driftIn(wholeWorkload(workload), step.rendered, owner) : [];
  const isEdited = drift.length > 0;
  const pods = evidence.podsOf(workload);
  const versions = compareVersions({ owner, workload, rendered, pods, isEdited });
  return { ...versions, drift: isEdited ? drift : undefined };
}

function driftIn(workload: LiveObject, rendered: RenderedObject, owner: LiveObject): Drift[] {
  const isCurrent =
    isObserved(owner) && !isBehind(workload, textAt(owner, ['status', 'currentRevision']));
  // A plan also holds back what a pool's labels change, which makes no new revision.
  const mark = markOf(workload);
  const wasGiven = isCurrent && (mark === undefined || mark.template === digestOfRender(rendered));
  return driftOf(workload, rendered.object, wasGiven);
}

function judgeStep(step: Step<Running>, owner: LiveObject, evidence: Evidence): Verdict {
  if (step.workload === undefined) {
    const problem = step.action === 'keep' ? step.problem : undefined;
    if (problem) return stuck(problem.message);
    return isObserved(owner)
      ? progressing('The controller has not created its workload. If that lasts, see its log.')
      : progressing('It has no workload yet.');
  }
  const cause = 'cause' in step ? step.cause : undefined;
  if (cause === 'held' && isRemovalHeld(owner)) return stuck(reasons.held);
  // Without the NodePools, it is not known which pools a selector chooses.
  const isLeaving = (cause === 'held' || cause === 'deselected') && evidence.scope.complete;
  if (isLeaving) return progressing(reasons.deselected);
  const verdict = judgeWorkload(step.workload.live, evidence);
  if (cause !== 'has-nodes') return verdict;
  const hasMissed = isBehind(step.workload, textAt(owner, ['status', 'currentRevision']));
  return withReason(reasons.stranded, hasMissed ? stuck(reasons.behind) : verdict);
}

/** An empty pool is the commonest cause of pods that never start, and the plainest to state. */
function withNodes(verdict: Verdict, nodePool: unknown): Verdict {
  if (!isPoolOffline(nodePool)) return verdict;
  const offline = isCutOff(nodePool) || undefined;
  if (verdict.state !== 'ready') {
    const { reason } = withReason(reasons.offline, verdict);
    return { state: 'stuck', reason, mayPass: true, offline };
  }
  // OpenYurt keeps the pods of a site that is cut off, so they go on counting as ready.
  const reason = `${reasons.offline} This is its last report.`;
  return offline ? { ...verdict, reason, offline } : verdict;
}

function withReason(first: string, verdict: Verdict): Verdict {
  const { reason } = verdict;
  return { ...verdict, reason: reason === undefined ? first : `${first} ${reason}` };
}

/** Whether a site has fallen silent. One that no node has joined yet was never heard from. */
export function isCutOff(nodePool: unknown): boolean {
  return isPoolOffline(nodePool) && (numberAt(nodePool, ['status', 'unreadyNodeNum']) ?? 0) > 0;
}
