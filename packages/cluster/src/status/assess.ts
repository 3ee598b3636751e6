import { checkObject } from '@yurt-toolkit/core/engine';
import { isRenderable, revisionOf } from '@yurt-toolkit/core/kinds';
import {
  type Condition,
  conditionsOf,
  hasStatus,
  isObserved,
  type LiveObject,
  removalHeld,
} from '@yurt-toolkit/core/live';
import { formatPath, numberAt, runtimeFor, textAt, valueAt } from '@yurt-toolkit/core/model';
import { hasTrait } from '@yurt-toolkit/schemas';
import { liveEntry } from '../facts/facts.js';
import type { Evidence } from './evidence.js';
import type { Selection } from './feeds.js';
import {
  type Assessment,
  type PoolHealth,
  progressing,
  ready,
  type ReadyCount,
  type ResourceHealth,
  stuck,
  stuckForNow,
  type Verdict,
} from './health.js';
import { isAdminObserved, judgeAdminPools } from './platform-admin.js';
import { isCutOff, judgePools } from './pools.js';
import { withinPools } from './standing.js';
import { unfinishedRollout } from './versions.js';
import { describeWorkload, judgeWorkload } from './workload.js';

type Assess = (object: LiveObject, evidence: Evidence) => Assessment;

const assessors = new Map<string, Assess>([
  ['YurtAppSet', assessSet],
  ['YurtAppDaemon', assessSet],
  ['UnitedDeployment', assessSet],
  ['PlatformAdmin', assessPlatformAdmin],
  ['YurtStaticSet', assessStaticSet],
  ['NodePool', assessNodePool],
  ['Deployment', assessWorkload],
  ['StatefulSet', assessWorkload],
]);

/** Reasons that only say "not ready yet", which the pools tell in more detail. */
const plainUnreadiness = ['NotAllWorkloadsReady', 'NoWorkloadFound'];
const unattended =
  'No controller has acted on its latest spec. If that lasts, run "kubectl yurt doctor".';

export function hasHealth(kind: string): boolean {
  return assessors.has(kind);
}

/** The health of each selected resource, in order of namespace, kind and name. */
export function assess(evidence: Evidence, selection: Selection): ResourceHealth[] {
  const sortKey = ({ namespace = '', kind, name }: ResourceHealth): string =>
    `${namespace} ${kind} ${name}`;
  return evidence.resources
    .filter(selection.includes)
    .flatMap((object) => healthOf(object, evidence) ?? [])
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
}

/** One site: its NodePool, and then each selected resource as far as it concerns that pool. */
export function assessPool(
  evidence: Evidence,
  selection: Selection,
  pool: string,
): ResourceHealth[] {
  const nodePool = evidence.nodePools.find(({ metadata }) => metadata.name === pool);
  const parts = assess(evidence, selection)
    .map((resource) => withinPools(resource, new Set([pool])))
    .filter(({ pools }) => pools.length > 0);
  const own = nodePool && healthOf(nodePool, evidence);
  return own ? [own, ...parts] : parts;
}

function healthOf(object: LiveObject, evidence: Evidence): ResourceHealth | undefined {
  const { apiVersion, kind, metadata } = object;
  const assessment = assessors.get(kind)?.(object, evidence);
  const identity = { apiVersion, kind, namespace: metadata.namespace, name: metadata.name };
  return assessment && { ...identity, ...assessment };
}

function assessSet(object: LiveObject, evidence: Evidence): Assessment {
  const pools = judgePools(object, evidence);
  const readyPools = pools.filter(({ state }) => state === 'ready').length;
  const tally: ReadyCount = { unit: 'pools', ready: readyPools, total: pools.length };
  const isComplete = pools.length > 0 && readyPools === pools.length;
  // A controller that crashes on status, as some releases do, may still have written the workloads.
  const isCurrent =
    isObserved(object) ||
    (isComplete && object.metadata.generation === 1) ||
    hasPresentRevision(object, pools, evidence);
  const failure = isCurrent ? failuresOf(object)[0] : undefined;

  // Pools that wait for their stage are ready, with their old pods.
  const stage = isCurrent ? unfinishedRollout(object) : undefined;

  const judge = (): Verdict => {
    if (object.metadata.deletionTimestamp) return progressing('It is being deleted.');
    if (isComplete && isCurrent && !failure) return stage ? progressing(stage.message) : ready;
    if (failure) return verdictOn(failure);
    const needsController = !isCurrent || pools.some(({ workload }) => workload === undefined);
    const fault = needsController ? storedFault(object, evidence) : undefined;
    if (fault !== undefined) return stuck(fault);
    if (pools.length === 0 && evidence.scope.complete) {
      return stuck(
        'It selects no NodePool. Check its pools and selector against "kubectl get nodepools --show-labels".',
      );
    }
    // The embedded controller's conditions say what still holds, and its events also what once did.
    const isEmbedded = runtimeFor(evidence.settings, object.kind) === 'embedded';
    const warning = needsController && !isEmbedded ? evidence.warningAbout(object) : undefined;
    const reason = warning ?? (isCurrent ? stage?.message : unattended);
    const isStuck = pools.some(({ state }) => state === 'stuck');
    return isStuck
      ? { state: 'stuck', reason, mayPass: reason ? true : undefined }
      : progressing(reason);
  };
  return { ...judge(), tally, revision: textAt(object, ['status', 'currentRevision']), pools };
}

/** A hold comes first, since it explains the others. */
function failuresOf(object: LiveObject): Condition[] {
  const failures = conditionsOf(object).filter(isFailure);
  const hold = failures.find(({ reason }) => reason === removalHeld);
  return hold ? [hold] : failures;
}

/** From 1.5, OpenYurt never reports on a set of StatefulSets, so only their revision labels tell. */
function hasPresentRevision(
  object: LiveObject,
  pools: readonly PoolHealth[],
  { settings }: Evidence,
): boolean {
  const { resource, target } = liveEntry(object, settings) ?? {};
  if (!resource || !target || !isRenderable(resource)) return false;
  if (!hasTrait(target, 'statefulSetStatusPanics') || pools.length === 0) return false;
  const { name } = revisionOf(resource, resource.status?.collisionCount ?? 0, target);
  return pools.every(
    ({ workload }) => workload?.kind === 'StatefulSet' && workload.revision === name,
  );
}

function isFailure({ type, status, reason }: Condition): boolean {
  if (type === 'Stalled') return status === 'True';
  if (['Ready', 'Reconciling', 'RolledOut'].includes(type)) return false;
  if (type.endsWith('Failure')) return status === 'True' || reason === 'Error';
  return status === 'False' && !plainUnreadiness.includes(reason);
}

function verdictOn(failure: Condition): Verdict {
  // OpenYurt reports a write that lost a race, and then makes it again.
  const verdict = failure.message.includes('the object has been modified') ? stuckForNow : stuck;
  return verdict(describeCondition(failure), failure.reason);
}

/** The embedded controller's messages for these need no introduction. */
const explainedReasons = [removalHeld, 'NoRolloutPlan', 'RolloutHalted', 'RolloutAborted'];

function describeCondition({ type, status, reason, message }: Condition): string {
  if (explainedReasons.includes(reason)) return message;
  return [`${type} is ${status}`, reason, message].filter(Boolean).join(': ');
}

/** Objects that were stored with no webhook running can be anything. */
function storedFault(object: LiveObject, { settings, scope }: Evidence): string | undefined {
  const { findings } = checkObject(object, settings, { scope });
  const error = findings.find(({ severity }) => severity === 'error');
  return error && `${formatPath(error.path)}: ${error.message}`;
}

function assessWorkload(object: LiveObject, evidence: Evidence): Assessment {
  const { readyReplicas, replicas } = describeWorkload(object);
  const tally: ReadyCount = { unit: 'pods', ready: readyReplicas, total: replicas };
  return { ...judgeWorkload(object, evidence), tally, pools: [] };
}

function assessPlatformAdmin(object: LiveObject, evidence: Evidence): Assessment {
  const tally = tallyOf(object, 'components', 'readyComponentNum', 'unreadyComponentNum');
  const pools = judgeAdminPools(object, evidence);
  const isCurrent = hasStatus(object) && isAdminObserved(object, evidence);
  const isReported = isCurrent && valueAt(object, ['status', 'ready']) === true;
  const unmet = isCurrent ? failuresOf(object) : [];

  const judge = (): Verdict => {
    if (object.metadata.deletionTimestamp) return progressing('It is being deleted.');
    const failure = unmet.find(
      ({ type, reason }) => type === 'Stalled' || reason.endsWith('Failed'),
    );
    if (failure) return verdictOn(failure);
    if (pools.some(({ state }) => state === 'stuck')) {
      return { state: 'stuck', ...(!isCurrent && { reason: unattended, mayPass: true }) };
    }
    if (isReported) return pools.every(({ state }) => state === 'ready') ? ready : progressing();
    // The embedded controller has reported any fault itself, and knows its own catalogue.
    const isJudged = isCurrent && runtimeFor(evidence.settings, object.kind) === 'embedded';
    const fault = isJudged ? undefined : storedFault(object, evidence);
    if (fault !== undefined) return stuck(fault);
    return progressing(isCurrent ? unmet[0] && describeCondition(unmet[0]) : unattended);
  };
  return { ...judge(), tally, pools };
}

function assessStaticSet(object: LiveObject, evidence: Evidence): Assessment {
  const counted = (field: string): number => numberAt(object, ['status', field]) ?? 0;
  const tally: ReadyCount = {
    unit: 'pods',
    ready: counted('readyNumber'),
    total: counted('totalNumber'),
  };
  const behind = tally.total - counted('upgradedNumber');
  const isOnDemand = /^ota$/i.test(textAt(object, ['spec', 'upgradeStrategy', 'type']) ?? '');
  const isStale =
    (numberAt(object, ['status', 'observedGeneration']) ?? 0) > 0 && !isObserved(object);
  const isDone = !isStale && tally.ready >= tally.total && (behind <= 0 || isOnDemand);
  const reason = object.status === undefined ? unattended : evidence.warningAbout(object);
  const verdict = object.status !== undefined && isDone ? ready : progressing(reason);
  return { ...verdict, tally, pools: [] };
}

function assessNodePool(object: LiveObject): Assessment {
  const tally = tallyOf(object, 'nodes', 'readyNodeNum', 'unreadyNodeNum');
  const isReady = tally.total > 0 && tally.ready === tally.total;
  const reason = tally.total === 0 ? 'No node has joined it.' : 'Some of its nodes are not ready.';
  const offline = isCutOff(object) || undefined;
  return { ...(isReady ? ready : stuck(reason)), offline, tally, pools: [] };
}

function tallyOf(
  object: LiveObject,
  unit: ReadyCount['unit'],
  good: string,
  bad: string,
): ReadyCount {
  const [readyParts = 0, others = 0] = [good, bad].map((field) =>
    numberAt(object, ['status', field]),
  );
  return { unit, ready: readyParts, total: readyParts + others };
}
