import {
  conditionsOf,
  describeCauses,
  isBehind,
  isReady,
  isUpdated,
} from '@yurt-toolkit/core/live';
import { numberAt, textAt } from '@yurt-toolkit/core/model';
import { describePools, type WantedCondition, withConditions } from '../shared/index.js';
import type { Child } from './children.js';
import { type Action, type Dialect, everyConditionType } from './dialects.js';
import { healthConditions, type Outcome } from './health.js';

type Fields = Record<string, unknown>;

export function statusOf(outcome: Outcome, dialect: Dialect): Fields {
  const { owner, revision } = outcome;
  const currentRevision = revision?.name ?? textAt(owner, ['status', 'currentRevision']) ?? '';
  const conditions = [
    ...(dialect.status === 'counts' ? readiness(outcome) : []),
    ...actionConditions(outcome, dialect),
    ...healthConditions(outcome),
  ];
  return {
    observedGeneration: owner.metadata.generation,
    currentRevision,
    collisionCount: revision?.collisionCount ?? numberAt(owner, ['status', 'collisionCount']),
    conditions: withConditions(owner, conditions, everyConditionType),
    ...figures[dialect.status](outcome, currentRevision),
  };
}

const figures: Record<Dialect['status'], (outcome: Outcome, revision: string) => Fields> = {
  counts: ({ children }, revision) => ({
    totalWorkloads: children.length,
    readyWorkloads: readyAmong(children).length,
    updatedWorkloads: children.filter((child) => isCurrent(child, revision)).length,
  }),
  replicas: (outcome) => {
    const { children } = outcome;
    return {
      ...summary(outcome),
      replicas: children.reduce((sum, { progress }) => sum + progress.wanted, 0),
      readyReplicas: children.reduce((sum, { progress }) => sum + progress.ready, 0),
      poolReplicas: Object.fromEntries(
        children.map(({ pool, progress }) => [pool, progress.wanted]),
      ),
    };
  },
  pools: (outcome) => ({
    ...summary(outcome),
    ...(outcome.execution && { nodepools: outcome.execution.selection.pools }),
  }),
};

function summary({ owner, children, kind, execution }: Outcome): Fields {
  return {
    templateType: kind ?? textAt(owner, ['status', 'templateType']) ?? '',
    ...(execution && { overriderRef: execution.selection.overrider?.resource.metadata.name }),
    workloadSummary: children
      .toSorted((left, right) => (left.metadata.name < right.metadata.name ? -1 : 1))
      .map(({ metadata, progress }) => ({
        workloadName: metadata.name,
        replicas: progress.existing,
        readyReplicas: progress.ready,
        availableCondition: progress.available,
      })),
  };
}

function actionConditions(
  { owner, children, failures, taken }: Outcome,
  { conditions, failureCondition }: Dialect,
): WantedCondition[] {
  const present = new Set(conditionsOf(owner).map(({ type }) => type));
  const wasTaken = (action: Action): boolean =>
    taken.has(action) || (action === 'create' && children.length > 0);
  const wanted = conditions.flatMap(({ type, actions, reason, always }): WantedCondition[] => {
    const own = failures.filter(({ action }) => actions.includes(action));
    if (own.length > 0) {
      return [{ type, status: 'False', reason, message: describeCauses(own) }];
    }
    return always === true || present.has(type) || actions.some(wasTaken)
      ? [{ type, status: 'True' }]
      : [];
  });
  if (failureCondition === undefined || failures.length === 0) return wanted;
  const message = describeCauses(failures);
  return [...wanted, { type: failureCondition, status: 'True', reason: 'Error', message }];
}

function readiness({ children, execution }: Outcome): WantedCondition[] {
  const selection = execution?.selection;
  const readyPools = new Set(readyAmong(children).map(({ pool }) => pool));
  const pools = selection?.pools ?? children.map(({ pool }) => pool);
  const isComplete =
    readyAmong(children).length === children.length && pools.every((pool) => readyPools.has(pool));
  const whyNot = children.length === 0 ? 'NoWorkloadFound' : 'NotAllWorkloadsReady';
  const ready: WantedCondition =
    isComplete && children.length > 0
      ? { type: 'AppReady', status: 'True', reason: 'AllWorkloadsReady' }
      : { type: 'AppReady', status: 'False', reason: whyNot };
  if (selection === undefined) return [ready];
  const type = 'PoolFound';
  const found: WantedCondition =
    pools.length > 0
      ? { type, status: 'True', reason: 'FindPools', message: `${describePools(pools)}.` }
      : { type, status: 'False', reason: 'NoFindPools', message: selection.notes.join(' ') };
  return [found, ready];
}

function readyAmong(children: readonly Child[]): Child[] {
  return children.filter(({ progress }) => isReady(progress));
}

function isCurrent(child: Child, revision: string): boolean {
  return !isBehind(child, revision) && isUpdated(child.progress);
}
