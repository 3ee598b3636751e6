import { conditionsOf, type LiveObject, numberAt, textAt } from '@yurt-toolkit/cluster';
import { type Rendering, wellKnownKeys } from '@yurt-toolkit/core/kinds';
import { count, ownValue, quoteSome } from '@yurt-toolkit/core/model';
import { type WantedCondition, withConditions } from '../shared/index.js';
import type { Child } from './children.js';
import { type Action, type Dialect, everyConditionType } from './dialects.js';
import type { Failure } from './faults.js';
import type { CurrentRevision } from './history.js';

/** Where a pass left things. What could not be worked out is absent, and stays as it was. */
export interface Standing {
  readonly owner: LiveObject;
  readonly children: readonly Child[];
  readonly failures: readonly Failure[];
  readonly taken: ReadonlySet<Action>;
  readonly kind?: string | undefined;
  readonly revision?: CurrentRevision | undefined;
  readonly rendering?: Rendering | undefined;
}

type Fields = Record<string, unknown>;

const mostCausesShown = 3;

export function statusOf(standing: Standing, dialect: Dialect): Fields {
  const { owner, revision } = standing;
  const currentRevision = revision?.name ?? textAt(owner, ['status', 'currentRevision']) ?? '';
  const conditions = [
    ...(dialect.status === 'counts' ? readiness(standing) : []),
    ...actionConditions(standing, dialect),
  ];
  const obsolete = everyConditionType.filter((type) => !conditions.some((c) => c.type === type));
  return {
    observedGeneration: owner.metadata.generation,
    currentRevision,
    collisionCount: revision?.collisionCount ?? numberAt(owner, ['status', 'collisionCount']),
    conditions: withConditions(owner, conditions, obsolete),
    ...figures[dialect.status](standing, currentRevision),
  };
}

/** Each cause once, with the pools that it concerns. */
export function describeFailures(failures: readonly Failure[]): string {
  const poolsByCause = new Map<string, string[]>();
  const sorted = failures.toSorted((left, right) => compare(left.pool ?? '', right.pool ?? ''));
  for (const { pool, message } of sorted) {
    const pools = poolsByCause.get(message) ?? [];
    if (pool !== undefined) pools.push(pool);
    poolsByCause.set(message, pools);
  }
  const causes = [...poolsByCause].map(([message, pools]) => {
    const subject = `${pools.length === 1 ? 'Pool' : 'Pools'} ${quoteSome(pools)}: `;
    return pools.length === 0 ? message : subject + message;
  });
  const hidden = causes.splice(mostCausesShown);
  if (hidden.length > 0) causes.push(`And ${count(hidden.length, 'more cause')}.`);
  return causes.join(' ');
}

const figures: Record<Dialect['status'], (standing: Standing, revision: string) => Fields> = {
  counts: ({ children }, revision) => ({
    totalWorkloads: children.length,
    readyWorkloads: children.filter(isReady).length,
    updatedWorkloads: children.filter((child) => isUpdated(child, revision)).length,
  }),
  replicas: (standing) => {
    const { children } = standing;
    return {
      ...summary(standing),
      replicas: children.reduce((sum, { progress }) => sum + progress.wanted, 0),
      readyReplicas: children.reduce((sum, { progress }) => sum + progress.ready, 0),
      poolReplicas: Object.fromEntries(
        children.map(({ pool, progress }) => [pool, progress.wanted]),
      ),
    };
  },
  pools: (standing) => ({
    ...summary(standing),
    ...(standing.rendering && { nodepools: standing.rendering.pools.toSorted() }),
  }),
};

function summary({ owner, children, kind, rendering }: Standing): Fields {
  return {
    templateType: kind ?? textAt(owner, ['status', 'templateType']) ?? '',
    ...(rendering && { overriderRef: rendering.overrider?.resource.metadata.name }),
    workloadSummary: children
      .toSorted((left, right) => compare(left.metadata.name, right.metadata.name))
      .map(({ metadata, progress }) => ({
        workloadName: metadata.name,
        replicas: progress.existing,
        readyReplicas: progress.ready,
        availableCondition: progress.available,
      })),
  };
}

function actionConditions(
  { owner, children, failures, taken }: Standing,
  { conditions, failureCondition }: Dialect,
): WantedCondition[] {
  const present = new Set(conditionsOf(owner).map(({ type }) => type));
  const wasTaken = (action: Action): boolean =>
    taken.has(action) || (action === 'create' && children.length > 0);
  const wanted = conditions.flatMap(({ type, actions, reason, always }): WantedCondition[] => {
    const own = failures.filter(({ action }) => actions.includes(action));
    if (own.length > 0) {
      return [{ type, status: 'False', reason, message: describeFailures(own) }];
    }
    return always === true || present.has(type) || actions.some(wasTaken)
      ? [{ type, status: 'True' }]
      : [];
  });
  if (failureCondition === undefined || failures.length === 0) return wanted;
  const message = describeFailures(failures);
  return [...wanted, { type: failureCondition, status: 'True', reason: 'Error', message }];
}

function readiness({ children, rendering }: Standing): WantedCondition[] {
  const readyPools = new Set(children.filter(isReady).map(({ pool }) => pool));
  const pools = rendering?.pools ?? children.map(({ pool }) => pool);
  const isComplete = children.every(isReady) && pools.every((pool) => readyPools.has(pool));
  const whyNot = children.length === 0 ? 'NoWorkloadFound' : 'NotAllWorkloadsReady';
  const ready: WantedCondition =
    isComplete && children.length > 0
      ? { type: 'AppReady', status: 'True', reason: 'AllWorkloadsReady' }
      : { type: 'AppReady', status: 'False', reason: whyNot };
  if (rendering === undefined) return [ready];
  const selection = `${count(pools.length, 'pool')}: ${quoteSome(pools.toSorted())}.`;
  const found: WantedCondition =
    pools.length > 0
      ? { type: 'PoolFound', status: 'True', reason: 'FindPools', message: selection }
      : {
          type: 'PoolFound',
          status: 'False',
          reason: 'NoFindPools',
          message: rendering.notes.join(' '),
        };
  return [found, ready];
}

function isReady({ progress: { observed, wanted, existing, ready } }: Child): boolean {
  return observed && ready >= Math.max(wanted, existing);
}

function isUpdated({ metadata, progress }: Child, revision: string): boolean {
  const { observed, wanted, existing, updated } = progress;
  const isCurrent = ownValue(metadata.labels, wellKnownKeys.revisionLabel) === revision;
  return isCurrent && observed && updated >= Math.max(wanted, existing);
}

function compare(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}
