// A rollout as people read it, with or without a plan. It is plain data, and `-o json` prints it.
import { planNameOf } from '@yurt-toolkit/core/kinds';
import {
  conditionsOf,
  isObserved,
  type PoolStanding,
  type PoolState,
  recordAmong,
  type Rollout,
  type RolloutPhase,
  type StageStanding,
  type StageState,
  summarizeRollout,
} from '@yurt-toolkit/core/live';
import { byName, count, quoteSome } from '@yurt-toolkit/core/model';
import { assess } from '../status/assess.js';
import { Evidence } from '../status/evidence.js';
import type { PoolHealth, ResourceHealth } from '../status/health.js';
import { isStuckForGood, outcomeOf, ownReason } from '../status/standing.js';
import type { RolloutState } from './state.js';

/**
 * `done`: in every pool that can be reached. `offline`: none can be, so nothing is proved.
 * `stalled`: it does not go on until someone acts.
 */
export type RolloutOutcome = 'under-way' | 'done' | 'offline' | 'stalled';

export interface RolloutReport {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
  readonly revision: string | undefined;
  /** These two are absent if it follows no plan. Its pools then form one stage. */
  readonly plan?: string | undefined;
  readonly phase?: RolloutPhase | undefined;
  readonly outcome: RolloutOutcome;
  readonly message: string;
  readonly counts: Counts;
  readonly stages: readonly StageReport[];
}

export interface StageReport {
  readonly name: string;
  /** `halted`: the rollout stopped in it, though it has not failed itself. `paused`: no pool may start. */
  readonly state: StageState | 'halted' | 'paused';
  readonly counts: Counts;
  readonly pools: readonly PoolReport[];
}

export interface PoolReport {
  readonly name: string;
  readonly state: PoolState;
  readonly reason?: string | undefined;
}

type Counts = Readonly<Record<PoolState, number>>;
type Ending = Pick<RolloutReport, 'outcome' | 'message'>;

/** The planner's word on these is newer than the condition's, or the pools say the same. */
const reasonsOfRollout = ['NoRolloutPlan', 'RolloutHalted', 'RolloutAborted', 'RolloutFailure'];

export function reportOn(state: RolloutState): RolloutReport {
  const { object, resource, rollout, snapshot, settings } = state;
  const selection = { kinds: [], namespaces: [], includes: (one: unknown) => one === object };
  const [health] = assess(new Evidence(snapshot, settings), selection) as [ResourceHealth];
  const stages = rollout ? plannedStages(rollout, health) : [onlyStage(health)];
  const pools = stages.flatMap((stage) => stage.pools);
  const { apiVersion, kind, namespace, name, revision } = health;
  return {
    apiVersion,
    kind,
    namespace,
    name,
    revision,
    plan: rollout && planNameOf(resource),
    phase: rollout?.phase,
    ...(rollout ? plannedVerdict(state, rollout, pools) : plainVerdict(health, pools)),
    counts: countStates(pools),
    stages,
  };
}

export function isUnderWay({ outcome }: RolloutReport): boolean {
  return outcome === 'under-way';
}

export function hasStalled({ outcome }: RolloutReport): boolean {
  return outcome === 'stalled';
}

function onlyStage(health: ResourceHealth): StageReport {
  const pools = health.pools.map((pool) => {
    const state = stateOf(pool);
    return { name: pool.name, state, reason: state === 'offline' ? undefined : pool.reason };
  });
  const counts = countStates(pools);
  const ended = counts.done === 0 && counts.offline > 0 ? 'unproven' : 'passed';
  const unfailed = counts.updating > 0 ? 'updating' : ended;
  return { name: '(all)', state: counts.failed > 0 ? 'failed' : unfailed, counts, pools };
}

function stateOf(pool: PoolHealth): PoolState {
  if (pool.offline) return 'offline';
  if (pool.state === 'ready') return 'done';
  return isStuckForGood(pool) ? 'failed' : 'updating';
}

function plannedStages(rollout: Rollout, health: ResourceHealth): StageReport[] {
  const healthOf = new Map(health.pools.map((pool) => [pool.name, pool]));
  return rollout.stages.map((stage) => {
    const pools = stage.pools
      .map((standing) => plannedPool(standing, healthOf.get(standing.pool.name), rollout))
      .sort(byName);
    return {
      name: stage.name,
      state: stateOfStage(stage, rollout),
      counts: countStates(pools),
      pools,
    };
  });
}

function stateOfStage(stage: StageStanding, rollout: Rollout): StageReport['state'] {
  const { state, counts } = stage;
  if (stage !== rollout.current || state === 'failed') return state;
  if (rollout.record.halt) return 'halted';
  const isHeld = rollout.phase === 'paused' && state === 'updating' && counts.updating === 0;
  return isHeld ? 'paused' : state;
}

/** The planner follows changes of pods alone. Once it is through, scaling and new pools remain. */
function plannedPool(
  { pool: { name, isOffline }, state, cause }: PoolStanding,
  health: PoolHealth | undefined,
  { isSettled }: Rollout,
): PoolReport {
  if (isOffline) return { name, state: 'offline' };
  const isUnready = isSettled && state !== 'failed' && health && stateOf(health) !== 'done';
  const shown = isUnready ? stateOf(health) : state;
  const detail = shown === 'updating' || shown === 'failed' ? health?.reason : undefined;
  return { name, state: shown, reason: [cause, detail].filter(Boolean).join(' ') || undefined };
}

function plainVerdict(health: ResourceHealth, pools: readonly PoolReport[]): Ending {
  const outcome = outcomeOf([health]);
  const reason = ownReason(health);
  if (outcome === 'needs-repair') {
    return { outcome: 'stalled', message: reason ?? describeFailed(pools) };
  }
  if (outcome !== 'under-way') return finalVerdict(pools);
  return { outcome, message: reason ?? 'Its pools are updating.' };
}

/** An end counts once the controller has recorded it, since this machine's clock may differ. */
function plannedVerdict(
  { object, revisions = [] }: RolloutState,
  rollout: Rollout,
  pools: readonly PoolReport[],
): Ending {
  const { record, phase, isSettled } = rollout;
  const { message } = summarizeRollout(rollout);
  if (phase === 'no-plan') return { outcome: 'stalled', message };
  const stall = conditionsOf(object).find(
    ({ type, status, reason }) =>
      type === 'Stalled' && status === 'True' && !reasonsOfRollout.includes(reason),
  );
  if (stall && isObserved(object)) return { outcome: 'stalled', message: stall.message };

  const stored = recordAmong(revisions)?.record;
  if (!isObserved(object) || stored?.id !== record.id) {
    const waiting = 'The controller has yet to act. If that lasts, run "kubectl yurt doctor".';
    return { outcome: 'under-way', message: waiting };
  }
  if (phase === 'failed' || phase === 'aborted') {
    return {
      outcome: stored.halt?.cause === record.halt?.cause ? 'stalled' : 'under-way',
      message,
    };
  }
  const passed = ({ stages }: typeof record): number => stages.filter((one) => one.passed).length;
  if (!isSettled || passed(stored) < passed(record)) return { outcome: 'under-way', message };
  const { failed, updating } = countStates(pools);
  if (updating > 0) return { outcome: 'under-way', message: 'Its pools are getting ready.' };
  if (failed > 0) return { outcome: 'stalled', message: describeFailed(pools) };
  const isHeld = phase === 'paused' || rollout.current?.state === 'awaiting-approval';
  return finalVerdict(pools, isHeld ? message : undefined);
}

function describeFailed(pools: readonly PoolReport[]): string {
  const names = namesIn(pools, 'failed');
  return `It has failed in ${count(names.length, 'pool')}: ${quoteSome(names)}. Repair that, or take the change back with "kubectl yurt rollout undo".`;
}

/** `hold` says what offline pools wait for, if coming back is not enough. */
function finalVerdict(pools: readonly PoolReport[], hold?: string): Ending {
  const names = namesIn(pools, 'offline');
  const done = `It is rolled out in ${count(pools.length - names.length, 'pool')}.`;
  if (names.length === 0) return { outcome: 'done', message: done };
  if (names.length === pools.length) {
    const message = `Every pool is offline, so nothing shows that it runs. Check the nodes of ${quoteSome(names)}.`;
    return { outcome: 'offline', message };
  }
  const offline = `${count(names.length, 'pool is', 'pools are')} offline`;
  const rest = hold
    ? `${offline}: ${quoteSome(names)}. ${hold}`
    : `${offline}, and will follow when back: ${quoteSome(names)}.`;
  return { outcome: 'done', message: `${done} ${rest}` };
}

function namesIn(pools: readonly PoolReport[], wanted: PoolState): string[] {
  return pools.filter(({ state }) => state === wanted).map(({ name }) => name);
}

function countStates(pools: readonly PoolReport[]): Counts {
  const counts = { done: 0, updating: 0, waiting: 0, offline: 0, failed: 0, idle: 0, unchanged: 0 };
  for (const { state } of pools) counts[state]++;
  return counts;
}
