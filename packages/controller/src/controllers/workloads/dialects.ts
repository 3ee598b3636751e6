import { removalHeld } from '@yurt-toolkit/core/live';
import type { KindDefinition } from '@yurt-toolkit/schemas';

/** What a pass does, and so what can fail. `render` and `revise` concern the whole resource. */
export type Action = 'create' | 'update' | 'delete' | 'render' | 'revise';

export interface ActionCondition {
  readonly type: string;
  readonly actions: readonly Action[];
  /** When it is False. */
  readonly reason: string;
  /** Whether it is there from the first pass, or only once one of its actions was taken. */
  readonly always?: boolean;
}

/** The words in which one stored kind and version reports, which are OpenYurt's. */
export interface Dialect {
  readonly status: 'counts' | 'replicas' | 'pools';
  readonly conditions: readonly ActionCondition[];
  /** The condition that is True while anything fails, and absent otherwise. */
  readonly failureCondition?: string;
  readonly normalEvents: Readonly<Record<'create' | 'update' | 'delete', string>>;
  readonly warningEvents: Readonly<Record<Action, string>>;
}

const normalEvents = {
  create: 'Successful CreateWorkload',
  update: 'Successful UpdateWorkload',
  delete: 'Successful DeleteWorkload',
};

const warningEvents = {
  create: 'Failed CreateWorkload',
  update: 'Failed UpdateWorkload',
  delete: 'Failed DeleteWorkload',
  render: 'FailedTemplateController',
  revise: 'FailedRevisionProvision',
};

const provisioning = ['create', 'render', 'revise'] as const;

const betaSet: Dialect = {
  status: 'counts',
  conditions: [
    { type: 'AppDispatched', actions: provisioning, reason: 'CreateWorkloadError' },
    { type: 'AppDeleted', actions: ['delete'], reason: 'DeleteWorkloadError' },
    { type: 'AppUpdated', actions: ['update'], reason: 'UpdateWorkloadError' },
  ],
  normalEvents,
  warningEvents,
};

const [poolUpdated, poolNotUpdated] = ['SuccessfulUpdatePool', 'FailedUpdatePool'];

const alphaSet: Dialect = {
  status: 'replicas',
  conditions: [
    { type: 'PoolProvisioned', actions: [...provisioning, 'delete'], reason: 'Error' },
    { type: 'PoolUpdated', actions: ['update'], reason: 'Error' },
  ],
  failureCondition: 'PoolFailure',
  normalEvents: { create: poolUpdated, update: poolUpdated, delete: poolUpdated },
  warningEvents: {
    ...warningEvents,
    create: poolNotUpdated,
    update: poolNotUpdated,
    delete: poolNotUpdated,
  },
};

const daemon: Dialect = {
  status: 'pools',
  conditions: [
    { type: 'WorkLoadProvisioned', actions: [...provisioning, 'delete'], reason: 'Error' },
    { type: 'WorkLoadUpdated', actions: ['update'], reason: 'Error', always: true },
  ],
  failureCondition: 'WorkLoadFailure',
  normalEvents,
  warningEvents,
};

/** Only a resource that names a RolloutPlan has these. */
export const rolloutCondition = 'RolledOut';
export const deferredCondition = 'PoolsDeferred';

/** Those that come and go. A set that moved to another stored version still has the old one's. */
export const everyConditionType: readonly string[] = [
  removalHeld,
  rolloutCondition,
  deferredCondition,
  'PoolFound',
  'AppReady',
  ...[betaSet, alphaSet, daemon].flatMap(({ conditions, failureCondition = [] }) =>
    conditions.map(({ type }) => type).concat(failureCondition),
  ),
];

export function dialectOf({ kind, version }: KindDefinition): Dialect {
  if (kind === 'YurtAppDaemon') return daemon;
  return version === 'v1alpha1' ? alphaSet : betaSet;
}
