import {
  conditionsOf,
  describeCauses,
  describeHold,
  describeRelease,
  isBehind,
  isReady,
  type LiveObject,
  type Plan,
  poolsIn,
  removalHeld,
  type Rollout,
  summarizeRollout,
} from '@yurt-toolkit/core/live';
import { quoteSome } from '@yurt-toolkit/core/model';
import {
  describePools,
  kstatusConditions,
  type Obstacle,
  type WantedCondition,
} from '../shared/index.js';
import type { Child } from './children.js';
import { type Action, deferredCondition, rolloutCondition } from './dialects.js';
import type { Failure } from './faults.js';
import type { CurrentRevision } from './history.js';
import type { Selection } from './renders.js';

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
  execution?: Execution;
}

/** Where a pass left things. */
export interface Outcome extends Readonly<Pass> {
  readonly owner: LiveObject;
  readonly children: readonly Child[];
  readonly taken: ReadonlySet<Action>;
}

export function healthConditions(outcome: Outcome): WantedCondition[] {
  const { children, execution } = outcome;
  const { selection, rollout, refusals = [], pending = [] } = execution ?? {};
  const hold = holdOf(outcome);
  const offline = offlinePools(rollout);
  const expected = (selection?.pools ?? []).filter((pool) => !offline.has(pool));
  const unready = new Set(expected);
  const failing: Failure[] = [];
  for (const child of children) {
    if (isReady(child.progress)) unready.delete(child.pool);
    else if (child.progress.failure && unready.has(child.pool)) failing.push(rolloutFailure(child));
  }

  const stage =
    rollout && !rollout.isSettled && rollout.phase !== 'complete'
      ? summarizeRollout(rollout)
      : undefined;
  const isStopped = rollout?.problem !== undefined;
  const failures = stage
    ? outcome.failures.filter((each) => !refusals.includes(each))
    : outcome.failures;
  const stranded = strandedIn(execution);
  const hasMissedUpdate = stranded.some((child) => isBehind(child, outcome.revision?.name));
  const obstacles = [
    stage && isStopped ? [stage] : [],
    obstacle('WorkloadFailure', describeCauses(failures)),
    obstacle('NoPool', selection ? describeAbsentPools(selection) : ''),
    obstacle('NoPool', hasMissedUpdate ? describeStranded(stranded) : ''),
    obstacle('RolloutFailure', stage ? '' : describeCauses(failing)),
  ].flat();
  const awaited = [
    ...new Set([
      ...unready,
      ...pending,
      ...poolsIn(rollout?.stages ?? [], 'waiting'),
      ...poolsIn(rollout?.stages ?? [], 'updating'),
    ]),
  ];
  const deferred = describeDeferred(rollout);
  return [
    ...kstatusConditions({
      obstacles: hold ? [hold, ...obstacles] : obstacles,
      waitingFor:
        stage?.message ??
        (awaited.length > 0 ? `Waiting for ${describePools(awaited)}.` : undefined),
      waitReason: stage?.reason,
      done: [`Ready in ${describePools(expected)}.`, deferred, describeStranded(stranded)]
        .filter(Boolean)
        .join(' '),
    }),
    ...(rollout ? [rolledOut(rollout)] : []),
    ...(deferred
      ? [
          {
            type: deferredCondition,
            status: 'True',
            reason: 'PoolsOffline',
            message: deferred,
          } as const,
        ]
      : []),
  ];
}

function rolledOut(rollout: Rollout): WantedCondition {
  const status = rollout.phase === 'complete' ? 'True' : 'False';
  return { type: rolloutCondition, status, ...summarizeRollout(rollout) };
}

/** Under a plan, a silent site is neither a failure nor a success. */
function offlinePools(rollout: Rollout | undefined): Set<string> {
  const offline = new Set<string>();
  for (const { pools } of rollout?.stages ?? []) {
    for (const { pool } of pools) if (pool.isOffline) offline.add(pool.name);
  }
  return offline;
}

function describeDeferred(rollout: Rollout | undefined): string {
  const deferred = (rollout?.stages ?? [])
    .filter(({ state, counts }) => state !== 'pending' && counts.offline > 0)
    .flatMap(({ pools }) =>
      pools.filter(
        ({ state, pool }) => state === 'offline' && pool.workload?.template !== pool.wanted,
      ),
    )
    .map(({ pool }) => pool.name);
  return deferred.length > 0
    ? `The update waits for a ready node in ${describePools(deferred)}.`
    : '';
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

function rolloutFailure({ pool, progress: { failure } }: Child): Failure {
  const message =
    failure?.cause === 'pods-refused'
      ? `Its pods cannot be created: ${failure.message}`
      : 'The rollout passed its deadline. Run "kubectl yurt status" for the cause.';
  return { action: 'update', pool, message };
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
