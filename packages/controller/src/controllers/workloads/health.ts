import type { Rendering } from '@yurt-toolkit/core/kinds';
import {
  conditionsOf,
  describeCauses,
  describeHold,
  describeRelease,
  isBehind,
  isReady,
  type LiveObject,
  type Plan,
  removalHeld,
} from '@yurt-toolkit/core/live';
import { quoteSome } from '@yurt-toolkit/core/model';
import {
  describePools,
  kstatusConditions,
  type Obstacle,
  type WantedCondition,
} from '../shared/index.js';
import type { Child } from './children.js';
import type { Action } from './dialects.js';
import type { Failure } from './faults.js';
import type { CurrentRevision } from './history.js';

/** What a pass knows once it has rendered the resource and carried out its plan. */
interface Execution {
  readonly rendering: Rendering;
  readonly plan: Plan<Child>;
  readonly pending: ReadonlySet<string>;
}

/** How far a pass got. What could not be worked out is absent, and stays as it was in the status. */
export interface Pass {
  readonly failures: Failure[];
  kind?: string;
  revision?: CurrentRevision;
  execution?: Execution;
}

/** Where a pass left things. */
export interface Outcome extends Readonly<Pass> {
  readonly owner: LiveObject;
  readonly children: readonly Child[];
  readonly taken: ReadonlySet<Action>;
}

export function healthConditions(outcome: Outcome): WantedCondition[] {
  const { children, failures, execution } = outcome;
  const hold = holdOf(outcome);
  const selected = new Set(execution?.rendering.pools);
  const wanted = children.filter(({ pool }) => selected.has(pool));
  const stranded = strandedIn(execution);
  const hasMissedUpdate = stranded.some((child) => isBehind(child, outcome.revision?.name));
  const obstacles = [
    obstacle('WorkloadFailure', describeCauses(failures)),
    obstacle('NoPool', execution ? describeAbsentPools(execution.rendering) : ''),
    obstacle('NoPool', hasMissedUpdate ? describeStranded(stranded) : ''),
    obstacle('RolloutFailure', describeCauses(wanted.flatMap(rolloutFailure))),
  ].flat();
  const ready = new Set(wanted.filter(({ progress }) => isReady(progress)).map(({ pool }) => pool));
  const unready = [...selected].filter((pool) => !ready.has(pool));
  const awaited = [...new Set([...unready, ...(execution?.pending ?? [])])];
  return kstatusConditions({
    obstacles: hold ? [hold, ...obstacles] : obstacles,
    waitingFor: awaited.length > 0 ? `Waiting for ${describePools(awaited)}.` : undefined,
    done: `Ready in ${describePools([...selected])}. ${describeStranded(stranded)}`.trim(),
  });
}

/** A pass that made no plan leaves a hold as it is. */
function holdOf({ owner, execution }: Outcome): Obstacle | undefined {
  const hold = execution?.plan.hold;
  const message = execution
    ? hold && `${describeHold(hold)} ${describeRelease(hold)}`
    : conditionsOf(owner).find(({ type }) => type === removalHeld)?.message;
  return message === undefined ? undefined : { reason: removalHeld, message };
}

function obstacle(reason: string, message: string): Obstacle[] {
  return message === '' ? [] : [{ reason, message }];
}

function describeAbsentPools({ pools, absent = [], notes }: Rendering): string {
  if (absent.length > 0) {
    return `There is no NodePool ${quoteSome(absent, 'or')}. Create it, or take it out of spec.pools.`;
  }
  return pools.length === 0 ? notes.join(' ') : '';
}

function rolloutFailure({ pool, progress }: Child): Failure[] {
  if (progress.failure === undefined || isReady(progress)) return [];
  const message =
    progress.failure.cause === 'pods-refused'
      ? `Its pods cannot be created: ${progress.failure.message}`
      : 'The rollout passed its deadline. Run "kubectl yurt status" for the cause.';
  return [{ action: 'update', pool, message }];
}

function strandedIn(execution: Execution | undefined): Child[] {
  return (execution?.plan.steps ?? []).flatMap((step) =>
    step.action === 'keep' && step.cause === 'has-nodes' ? (step.workload ?? []) : [],
  );
}

function describeStranded(children: readonly Child[]): string {
  if (children.length === 0) return '';
  const pools = quoteSome(children.map(({ pool }) => pool).sort());
  return `The workloads in ${pools} stay but get no updates, because the NodePool is gone while nodes carry its label. Create it again, or take the label off.`;
}
