import { amountOf, rolloutKeys, type Stage, type Strategy } from '../../kinds/index.js';
import { ownValue, quote } from '../../model/index.js';
import { describeCauses } from '../causes.js';
import { recordFor } from './edits.js';
import { isDue, judge, type Judged, updateOf } from './standing.js';
import type {
  Halt,
  PoolState,
  Rollout,
  RolloutPhase,
  RolloutPool,
  RolloutRecord,
  RolloutSituation,
  StageStanding,
  StageState,
  StageTimes,
} from './types.js';

/** A stage's standing while the planner works on it. */
interface Assessed extends StageStanding {
  readonly pools: readonly Judged[];
  readonly times: StageTimes;
  /** Its failures, if they are more than it may have. */
  readonly excess: readonly Judged[];
}

interface Setting extends RolloutSituation {
  readonly strategy: Strategy;
  readonly record: RolloutRecord;
}

/** Stands in for a plan that cannot be followed. Nothing starts under it. */
const noStrategy: Strategy = {
  stages: [
    {
      name: '(all)',
      pools: undefined,
      selector: undefined,
      maxConcurrent: { value: 100, isShare: true },
      soak: 0,
      approval: false,
    },
  ],
  maxFailures: { value: 100, isShare: true },
  deadline: Infinity,
  offline: 'defer',
  onFailure: 'halt',
};

/** Where a rollout stands, and what each pool does next. It reads and writes nothing itself. */
export function planRollout(situation: RolloutSituation): Rollout {
  const record = recordFor(situation);
  if (typeof situation.strategy === 'string')
    return withoutPlan(situation, situation.strategy, record);

  const setting = { ...situation, strategy: situation.strategy, record };
  const stages = assessStages(setting);
  const current = stages.find(({ state }) => state !== 'passed');
  const halt = record.halt?.isRolledBack ? record.halt : (haltOf(stages, setting) ?? record.halt);
  const isComplete =
    record.isComplete ||
    (current === undefined &&
      halt === undefined &&
      !situation.pools.some((pool) => isOnAbandonedEdit(pool, record)));
  const isPaused = ownValue(situation.annotations, rolloutKeys.paused) === 'true';
  // Once it is complete, there is nothing to halt but the pools that are still to catch up.
  const lateFailure = isComplete ? describeLateFailure(stages) : undefined;

  for (const stage of stages) {
    if (halt === undefined && lateFailure === undefined && !isPaused) startPools(stage, record);
    for (const judged of stage.pools) overrule(judged, stage, { ...record, halt });
  }
  const times = stages.flatMap(({ name, times }) =>
    (times.ready ?? times.passed) === undefined ? [] : [{ name, ...times }],
  );
  const tried = stages
    .filter((stage) => isBeingTried(stage) || record.tried.includes(stage.name))
    .map(({ name }) => name);
  return {
    phase: phaseOf(halt?.cause ?? (lateFailure && 'failed'), isComplete, isPaused),
    record: halt
      ? { ...record, tried, halt }
      : {
          ...record,
          stages: times,
          tried: isComplete ? [] : tried,
          isComplete,
          completed: isComplete ? record.edit : record.completed,
        },
    stages,
    current,
    approval: current && !halt ? approvalFor(current, record) : undefined,
    problem: halt?.message ?? lateFailure,
    isSettled: halt === undefined && stages.every(isSettled),
    recheckAt: halt ? undefined : nextDeadline(stages, situation.now),
  };
}

function isBeingTried({ state, pools }: Assessed): boolean {
  const isChanged = (pool: Judged): boolean =>
    pool.state !== 'unchanged' && pool.action !== 'return';
  return state !== 'pending' && pools.some(isChanged);
}

function withoutPlan(situation: RolloutSituation, problem: string, record: RolloutRecord): Rollout {
  const pools = situation.pools.map((pool) => ({ ...pool, stage: 0 }));
  const stages = assessStages({ ...situation, pools, strategy: noStrategy, record });
  return { phase: 'no-plan', record, stages, current: undefined, problem, isSettled: false };
}

function phaseOf(halt: string | undefined, isComplete: boolean, isPaused: boolean): RolloutPhase {
  if (halt === 'failed' || halt === 'aborted') return halt;
  if (isComplete) return 'complete';
  return isPaused ? 'paused' : 'progressing';
}

function assessStages(setting: Setting): Assessed[] {
  const members = setting.strategy.stages.map((): RolloutPool[] => []);
  for (const pool of setting.pools) members[pool.stage]?.push(pool);
  let isReached = true;
  return setting.strategy.stages.map((stage, index) => {
    const assessed = assess(stage, members[index] ?? [], isReached, setting);
    isReached &&= assessed.state === 'passed';
    return assessed;
  });
}

function assess(
  stage: Stage,
  members: readonly RolloutPool[],
  isReached: boolean,
  setting: Setting,
): Assessed {
  const { record, strategy, now } = setting;
  const { name, soak } = stage;
  const stored = record.stages.find((each) => each.name === name);
  const passed = stored?.passed ?? (record.isComplete ? record.started : undefined);
  const stageSetting = { record, deadline: strategy.deadline, now, ready: stored?.ready, passed };
  const pools = members.map((pool) => judge(pool, stageSetting));
  const counts = countStates(pools);

  // A stage that has passed answers only for the pools that it started afterwards.
  const isCounted = ({ state, pool }: Judged): boolean =>
    state === 'failed' &&
    (passed === undefined || isDue(pool) || (pool.workload?.update?.since ?? 0) >= passed);
  const failures = counts.failed > 0 ? pools.filter(isCounted) : [];
  const maxFailures = amountOf(strategy.maxFailures, members.length);

  let state: StageState = passed === undefined ? 'pending' : 'passed';
  if (passed === undefined && isReached) {
    state = failures.length > maxFailures ? 'failed' : progressOf(stage, pools, counts, setting);
  }
  let times: StageTimes = passed === undefined ? {} : { ready: stored?.ready, passed };
  if (state === 'soaking') {
    const ready = Math.max(stored?.ready ?? now, reachableSince(pools, now));
    const hasSoaked = (now >= ready + soak && !pools.some(isInDoubt)) || counts.done === 0;
    times = { ready, passed: hasSoaked ? now : undefined };
    if (hasSoaked) state = 'passed';
  }
  const isJudged = state === 'failed' || passed !== undefined;
  return {
    name,
    state,
    pools,
    counts,
    maxConcurrent: Math.max(1, amountOf(stage.maxConcurrent, members.length)),
    maxFailures,
    soak,
    needsApproval: stage.approval,
    soakEnds: state === 'soaking' ? (times.ready ?? now) + soak : undefined,
    times,
    excess: isJudged && failures.length > maxFailures ? failures : [],
  };
}

/** It counts as done, but its status may be that of another template than its mark names. */
function isInDoubt({ state, pool }: Judged): boolean {
  return state === 'done' && (pool.isUnchecked === true || !pool.workload?.progress.observed);
}

/** A soak may have run while nobody looked. It counts only while a pool that is done was online. */
function reachableSince(pools: readonly Judged[], now: number): number {
  let since = Infinity;
  for (const { state, pool } of pools)
    if (state === 'done') since = Math.min(since, pool.onlineSince);
  // A site's clock may be ahead.
  return since <= now ? since : 0;
}

/** What the first stage that has not passed is waiting for. */
function progressOf(
  stage: Stage,
  pools: readonly Judged[],
  counts: StageStanding['counts'],
  { strategy, record, annotations, pools: everyPool }: Setting,
): StageState {
  // Taking the change out of a canary alone must not clear the way for it.
  const isConcerned = counts.unchanged < pools.length || record.tried.includes(stage.name);
  if (pools.length === 0 || !isConcerned) return 'soaking';
  const given = ownValue(annotations, rolloutKeys.approved);
  const isWaived = given === waiverOf(stage.name, record);
  const isApproved = !stage.approval || isWaived || given === approvalOf(stage.name, record);
  if (!isApproved && pools.some(({ pool }) => isDue(pool))) return 'awaiting-approval';
  if (counts.waiting + counts.updating > 0) return 'updating';
  if (isWaived) return 'soaking';
  const isLive = ({ pool }: Judged): boolean =>
    !pool.isOffline && pool.workload?.progress.wanted !== 0;
  const index = strategy.stages.indexOf(stage);
  const isLater = (pool: RolloutPool): boolean => pool.stage > index && isDue(pool);
  const needsProof = (): boolean =>
    counts.failed > 0 || !pools.some(isLive) || everyPool.some(isLater);
  if (counts.done === 0 && needsProof()) return 'unproven';
  return strategy.offline === 'wait' && counts.offline > 0 ? 'awaiting-pools' : 'soaking';
}

function approvalOf(stage: string, { id }: RolloutRecord): string {
  return `${id}/start/${stage}`;
}

/** Lets a stage pass without the pools that it waits for. */
function waiverOf(stage: string, { id }: RolloutRecord): string {
  return `${id}/pass/${stage}`;
}

function approvalFor({ name, state }: StageStanding, record: RolloutRecord): string | undefined {
  if (state === 'awaiting-approval') return approvalOf(name, record);
  return state === 'unproven' || state === 'awaiting-pools' ? waiverOf(name, record) : undefined;
}

function countStates(pools: readonly Judged[]): Record<PoolState, number> {
  const counts = { unchanged: 0, waiting: 0, updating: 0, done: 0, idle: 0, offline: 0, failed: 0 };
  for (const { state } of pools) counts[state]++;
  return counts;
}

function haltOf(stages: readonly Assessed[], setting: Setting): Halt | undefined {
  const { record, strategy, annotations } = setting;
  if (record.isComplete) return undefined;
  if (ownValue(annotations, rolloutKeys.aborted) === record.id) {
    return { cause: 'aborted', isRolledBack: true, message: 'The rollout was aborted.' };
  }
  const failed = record.halt ? undefined : stages.find(({ excess }) => excess.length > 0);
  const isRolledBack = strategy.onFailure === 'rollback';
  return failed && { cause: 'failed', isRolledBack, message: describeFailure(failed) };
}

function describeLateFailure(stages: readonly Assessed[]): string | undefined {
  const failed = stages.find(({ excess }) => excess.length > 0);
  return failed && stages.some(({ counts }) => counts.waiting > 0)
    ? describeFailure(failed)
    : undefined;
}

function describeFailure({ name, excess }: Assessed): string {
  const causes = excess.map(({ pool, cause = '' }) => ({ pool: pool.name, message: cause }));
  return `The rollout failed in the stage ${quote(name)}. ${describeCauses(causes)}`;
}

/** Such a pool is never deferred: once the rollout completes, nothing would take that edit back. */
function isOnAbandonedEdit(pool: RolloutPool, record: RolloutRecord): boolean {
  return isDue(pool) && updateOf(pool, record) !== undefined && pool.refusal === undefined;
}

function isOpen({ state }: StageStanding): boolean {
  return state !== 'pending' && state !== 'awaiting-approval' && state !== 'failed';
}

/** Pools start in the order of their names. One that was refused tries again when no other waits. */
function startPools(stage: Assessed, record: RolloutRecord): void {
  const { counts, maxConcurrent, pools } = stage;
  for (const judged of stage.state === 'passed' && counts.offline > 0 ? pools : []) {
    if (judged.pool.isOffline && isOnAbandonedEdit(judged.pool, record)) judged.action = 'update';
  }
  let free = maxConcurrent - counts.updating;
  if (!isOpen(stage) || free <= 0 || counts.waiting + counts.failed === 0) return;
  free -= pools.filter(isInDoubt).length;
  const candidates = pools.filter(({ state, pool }) =>
    counts.waiting > 0
      ? state === 'waiting'
      : state === 'failed' && isDue(pool) && pool.wanted !== undefined,
  );
  // They most often come sorted, and then this costs one comparison each.
  candidates.sort((left, right) => (left.pool.name < right.pool.name ? -1 : 1));
  for (const judged of candidates) if (free-- > 0) judged.action = 'update';
}

/** What happens at once, whatever the stage's limits are and whether the pool can be reached. */
function overrule(judged: Judged, stage: Assessed, record: RolloutRecord): void {
  const { pool } = judged;
  if (judged.state === 'unchanged' || pool.wanted === undefined) return;
  const update = updateOf(pool, record);
  const isReverted = isDue(pool) && update?.before === pool.wanted;
  if (update && (isReverted || record.halt?.isRolledBack)) judged.action = 'return';
  else if (isDue(pool) && record.id === record.base) judged.action = 'update';
  else if (!pool.workload && stage.state === 'passed' && !record.halt) judged.action = 'update';
}

function isSettled({ counts, state, pools }: Assessed): boolean {
  const isHeld = state === 'soaking' || state === 'awaiting-pools';
  const isBehind = ({ state, pool }: Judged): boolean => state === 'failed' && isDue(pool);
  return (
    !isHeld &&
    counts.waiting + counts.updating === 0 &&
    (counts.failed === 0 || !pools.some(isBehind))
  );
}

function nextDeadline(stages: readonly Assessed[], now: number): number | undefined {
  let next = Infinity;
  for (const { soakEnds = Infinity, pools, counts } of stages) {
    if (soakEnds > now) next = Math.min(next, soakEnds);
    if (counts.updating > 0) for (const { due = Infinity } of pools) next = Math.min(next, due);
  }
  return next === Infinity ? undefined : next;
}
