import type { Strategy } from '../../kinds/index.js';
import type { Presence } from '../presence.js';
import type { Progress } from '../readiness.js';

// All times are in milliseconds since 1970, and a "template" is the digest of a pod template.

/** What the controller notes on a workload of a resource that has a plan. */
export interface Mark {
  /** The one that it was last given. */
  readonly template: string;
  /** Set if a rollout gave it that. */
  readonly update?: PoolUpdate | undefined;
}

export interface PoolUpdate {
  /** The `base` of that rollout. */
  readonly base: string;
  /** The template that it had until it left the base. Absent if it had no workload. */
  readonly before?: string | undefined;
  readonly since: number;
  /** How many pods it asked for then. Later scaling neither fails it nor holds it up. */
  readonly replicas: number;
}

/** One pool of a resource, as the planner sees it. */
export interface RolloutPool extends Presence {
  readonly name: string;
  /** An index into the strategy's stages. */
  readonly stage: number;
  /** The template of its render. Absent if it cannot be rendered. */
  readonly wanted: string | undefined;
  /** Why it cannot have that template. */
  readonly refusal?: string | undefined;
  /** Set until its workload has been compared with its template. A hand edit may be what made it ready. */
  readonly isUnchecked?: boolean | undefined;
  readonly workload?:
    (Mark & { readonly revision: string; readonly progress: Progress }) | undefined;
}

/** What a resource asks of its pools. */
export interface Edit {
  readonly revision: string;
  /** A digest of the revision and of all else in the resource that goes into pod templates. */
  readonly source: string;
  /** Checksums of the pools' names, and of their names with their templates. */
  readonly pools: number;
  readonly templates: number;
}

export interface StageTimes {
  /** When its soak began. */
  readonly ready?: number | undefined;
  readonly passed?: number | undefined;
}

export interface Halt {
  readonly cause: 'failed' | 'aborted';
  /** Whether the updated pools go back. */
  readonly isRolledBack: boolean;
  readonly message: string;
}

/** All that is stored of a resource's rollout. Its size does not depend on the number of pools. */
export interface RolloutRecord {
  readonly id: string;
  /** The id of the last rollout that completed before it. Its own, if there is nothing to stage. */
  readonly base: string;
  readonly started: number;
  readonly edit: Edit;
  /** The last edit that passed every stage. */
  readonly completed: Edit;
  readonly isComplete: boolean;
  readonly stages: readonly (StageTimes & { readonly name: string })[];
  /** The stages that it has come to with a change, in this edit or an earlier one since `base`. */
  readonly tried: readonly string[];
  readonly halt?: Halt | undefined;
}

export interface RolloutSituation {
  /** Or the sentences that say why there is none to follow. */
  readonly strategy: Strategy | string;
  readonly pools: readonly RolloutPool[];
  readonly revision: string;
  readonly source: string;
  /** The resource's, among which are the `rolloutKeys`. */
  readonly annotations: Readonly<Record<string, string>> | undefined;
  readonly record: RolloutRecord | undefined;
  readonly now: number;
}

/** `unchanged`: the edit does not concern it. `idle`: it is updated, but scaled to 0. */
export type PoolState =
  'unchanged' | 'waiting' | 'updating' | 'done' | 'idle' | 'offline' | 'failed';

/**
 * - `keep`: it keeps its pod template. With no workload, it gets the last completed revision.
 * - `update`: it gets its render, now.
 * - `return`: it gets back what it had before the rollout, now.
 */
export type PoolAction = 'keep' | 'update' | 'return';

export interface PoolStanding {
  readonly pool: RolloutPool;
  readonly state: PoolState;
  readonly action: PoolAction;
  /** Why it has failed, as a sentence. */
  readonly cause?: string | undefined;
}

/** `unproven`: no pool of it is done, and none can be, because they are offline, idle, failed or taken back. */
export type StageState =
  | 'pending'
  | 'awaiting-approval'
  | 'updating'
  | 'awaiting-pools'
  | 'unproven'
  | 'soaking'
  | 'failed'
  | 'passed';

export interface StageStanding {
  readonly name: string;
  readonly state: StageState;
  readonly pools: readonly PoolStanding[];
  readonly counts: Readonly<Record<PoolState, number>>;
  /** As numbers of pools. */
  readonly maxConcurrent: number;
  readonly maxFailures: number;
  readonly soak: number;
  readonly needsApproval: boolean;
  /** While it soaks. */
  readonly soakEnds?: number | undefined;
}

/** `complete`: every stage has passed. Pools that were offline may still be due. */
export type RolloutPhase = 'no-plan' | 'progressing' | 'paused' | 'failed' | 'aborted' | 'complete';

export interface Rollout {
  readonly phase: RolloutPhase;
  /** To be stored before any pool is written. */
  readonly record: RolloutRecord;
  readonly stages: readonly StageStanding[];
  /** The first that has not passed. */
  readonly current: StageStanding | undefined;
  /** The value of `rolloutKeys.approved` that releases `current`, if it waits for one. */
  readonly approval?: string | undefined;
  /** Why it does not go on, if the phase is `no-plan`, `failed` or `aborted`. */
  readonly problem?: string | undefined;
  /** Whether every pool that can be reached runs its render, and none is still updating. */
  readonly isSettled: boolean;
  /** When time alone will change the answer. */
  readonly recheckAt?: number | undefined;
}
