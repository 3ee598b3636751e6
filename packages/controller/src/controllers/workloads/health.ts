import {
  conditionsOf,
  describeCauses,
  describeHold,
  describeRelease,
  isBehind,
  type LiveObject,
  type Plan,
  removalHeld,
  type Rollout,
} from '@yurt-toolkit/core/live';
import { quoteSome } from '@yurt-toolkit/core/model';
import {
  describePools,
  kstatusConditions,
  type Obstacle,
  type WantedCondition,
} from '../shared/index.js';
import type { Census } from './census.js';
import type { Child } from './children.js';
import type { Action } from './dialects.js';
import type { Failure } from './faults.js';
import type { CurrentRevision } from './history.js';
import type { Selection } from './renders.js';
import { rolloutHealth } from './rollout-health.js';

/** What a pass knows once it has rendered the resource and carried out its plan. */
interface Execution {
  readonly selection: Selection;
  readonly plan: Plan<Child>;
  readonly pending: ReadonlySet<string>;
  /** Whether any pool was due for a look. */
  readonly hasLooked: boolean;
  readonly rollout: Rollout | undefined;
  /** The failures that the rollout answers for while it goes on. */
  readonly refusals: readonly Failure[];
}

/** How far a pass got. What could not be worked out is absent, and stays as it was in the status. */
export interface Pass {
  readonly failures: Failure[];
  kind?: string;
  revision?: CurrentRevision;
  census?: Census;
  execution?: Execution;
}

/** Where a pass left things. */
export interface Outcome extends Readonly<Pass> {
  readonly owner: LiveObject;
  readonly census: Census;
  readonly taken: ReadonlySet<Action>;
}

export function healthConditions(outcome: Outcome): WantedCondition[] {
  const { census, execution } = outcome;
  const { selection, refusals = [], pending = [] } = execution ?? {};
  const { stage, isStopped, offline, due, deferred, conditions } = rolloutHealth(
    execution?.rollout,
  );
  const hold = holdOf(outcome);
  const failures = outcome.failures.filter((each) => !stage || !refusals.includes(each));
  const unready = stage ? [] : [...census.unready].filter(([pool]) => !offline.has(pool));
  const stranded = strandedIn(execution);
  const hasMissedUpdate = stranded.some((child) => isBehind(child, outcome.revision?.name));
  const obstacles = [
    stage && isStopped ? [stage] : [],
    obstacle('WorkloadFailure', describeCauses(failures)),
    obstacle('NoPool', selection ? describeAbsentPools(selection) : ''),
    obstacle('NoPool', hasMissedUpdate ? describeStranded(stranded) : ''),
    obstacle(
      'RolloutFailure',
      describeCauses(unready.flatMap(([, children]) => children.flatMap(rolloutFailure))),
    ),
  ].flat();
  const awaited = stage ? [] : [...new Set([...unready.map(([pool]) => pool), ...pending, ...due])];
  const pools = selection?.pools ?? [];
  const online = offline.size > 0 ? pools.filter((pool) => !offline.has(pool)) : pools;
  const kstatus = kstatusConditions({
    obstacles: hold ? [hold, ...obstacles] : obstacles,
    waitingFor: awaited.length > 0 ? `Waiting for ${describePools(awaited)}.` : stage?.message,
    waitReason: stage?.reason,
    done: [`Ready in ${describePools(online)}.`, deferred, describeStranded(stranded)]
      .filter(Boolean)
      .join(' '),
  });
  return [...kstatus, ...conditions];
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

function describeAbsentPools({ pools, absent = [], notes }: Selection): string {
  if (absent.length > 0) {
    return `There is no NodePool ${quoteSome(absent, 'or')}. Create it, or take it out of spec.pools.`;
  }
  return pools.length === 0 ? notes.join(' ') : '';
}

function rolloutFailure({ pool, progress: { failure } }: Child): Failure[] {
  if (failure === undefined) return [];
  const message =
    failure.cause === 'pods-refused'
      ? `Its pods cannot be created: ${failure.message}`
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
