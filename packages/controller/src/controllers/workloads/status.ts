import { conditionsOf, describeCauses, fieldsOf } from '@yurt-toolkit/core/live';
import { memoize, numberAt, textAt } from '@yurt-toolkit/core/model';
import { describePools, type WantedCondition, withConditions } from '../shared/index.js';
import { type Action, type Dialect, everyConditionType } from './dialects.js';
import { healthConditions, type Outcome } from './health.js';

type Fields = Record<string, unknown>;

/** etcd takes 1.5 MiB by default. The rest is for annotations, conditions and the next edit. */
const largestResource = 1.125 * 2 ** 20;
/** What a pool's entries take besides their names. */
const bytesPerPool = 100;
const bytesOf = memoize((spec: object) => Buffer.byteLength(JSON.stringify(spec)));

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
    ...figures[dialect.status](outcome),
  };
}

const figures: Record<Dialect['status'], (outcome: Outcome) => Fields> = {
  counts: ({ census: { totals } }) => ({
    totalWorkloads: totals.workloads,
    readyWorkloads: totals.ready,
    updatedWorkloads: totals.updated,
  }),
  replicas: (outcome) => {
    const { census } = outcome;
    const { replicas, readyReplicas } = census.totals;
    const poolReplicas = hasRoomForLists(outcome) ? census.poolReplicas : undefined;
    return { replicas, readyReplicas, poolReplicas, ...summary(outcome) };
  },
  pools: (outcome) => {
    const pools = outcome.execution?.selection.pools;
    if (!hasRoomForLists(outcome)) return { nodepools: undefined, ...summary(outcome) };
    return { ...(pools && { nodepools: pools }), ...summary(outcome) };
  },
};

function summary(outcome: Outcome): Fields {
  const { owner, census, kind, execution } = outcome;
  return {
    templateType: kind ?? textAt(owner, ['status', 'templateType']) ?? '',
    ...(execution && { overriderRef: execution.selection.overrider?.resource.metadata.name }),
    workloadSummary: hasRoomForLists(outcome) ? census.workloadSummary : undefined,
  };
}

/** A pool is named up to three times: in both lists, and in the server's record of who wrote them. */
function hasRoomForLists({ owner, census, execution }: Outcome): boolean {
  const { workloads, nameBytes } = census.totals;
  const pools = Math.max(workloads, execution?.selection.pools.length ?? 0);
  return bytesOf(fieldsOf(owner.spec)) + 3 * nameBytes + pools * bytesPerPool <= largestResource;
}

function actionConditions(
  { owner, census, failures, taken }: Outcome,
  { conditions, failureCondition }: Dialect,
): WantedCondition[] {
  const present = new Set(conditionsOf(owner).map(({ type }) => type));
  const wasTaken = (action: Action): boolean =>
    taken.has(action) || (action === 'create' && census.totals.workloads > 0);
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

function readiness({ census, execution }: Outcome): WantedCondition[] {
  const selection = execution?.selection;
  const { workloads } = census.totals;
  const isComplete = census.totals.ready === workloads && census.unready.size === 0;
  const whyNot = workloads === 0 ? 'NoWorkloadFound' : 'NotAllWorkloadsReady';
  const ready: WantedCondition =
    isComplete && workloads > 0
      ? { type: 'AppReady', status: 'True', reason: 'AllWorkloadsReady' }
      : { type: 'AppReady', status: 'False', reason: whyNot };
  if (selection === undefined) return [ready];
  const { pools } = selection;
  const type = 'PoolFound';
  const found: WantedCondition =
    pools.length > 0
      ? { type, status: 'True', reason: 'FindPools', message: `${describePools(pools)}.` }
      : { type, status: 'False', reason: 'NoFindPools', message: selection.notes.join(' ') };
  return [found, ready];
}
