import type { YurtAppSetV1alpha1, YurtAppSetV1beta1 } from '@yurt-toolkit/schemas';
import { deepEqual, isObject, listAt, valueAt } from '../../model/index.js';
import {
  editMap,
  type Fields,
  numberOr0,
  withFields,
  without,
} from '../shared/conversion/fields.js';
import type { VersionPair } from '../shared/conversion/step.js';
import { alphaSpecOf, betaSpecOf, hasCurrentLegacy, replicaTweak } from './conversion-spec.js';

const alphaVersion = 'apps.openyurt.io/v1alpha1';
const alphaStatus = [
  'replicas',
  'readyReplicas',
  'poolReplicas',
  'templateType',
  'workloadSummary',
  'overriderRef',
];
const betaStatus = ['totalWorkloads', 'readyWorkloads', 'updatedWorkloads'];

export const appSetVersions: readonly VersionPair[] = [
  {
    older: alphaVersion,
    newer: 'apps.openyurt.io/v1beta1',
    up: {
      map: alphaToBeta,
      indivisible: [['status']],
      merge: {
        paths: [
          ['spec', 'legacy'],
          ['spec', 'workload', 'workloadTweaks'],
        ],
        edits: mergePoolEdits,
      },
    },
    down: { map: betaToAlpha, indivisible: [['status']] },
  },
];

type Legacy =
  | { readonly state: 'absent' }
  /** Its pools, tweaks or selector were edited since: the set is an ordinary v1beta1 one. */
  | { readonly state: 'stale' }
  | { readonly state: 'current'; readonly set: YurtAppSetV1alpha1 };

/** Whether a v1beta1 set was written as v1alpha1, and must still behave as that one. */
export function legacyOf(set: YurtAppSetV1beta1): Legacy {
  if (set.spec?.legacy === undefined) return { state: 'absent' };
  if (!hasCurrentLegacy(set.spec)) return { state: 'stale' };
  const alpha: unknown = { ...betaToAlpha({ ...set }), apiVersion: alphaVersion };
  return { state: 'current', set: alpha as YurtAppSetV1alpha1 };
}

function alphaToBeta(alpha: Fields): Fields {
  return editMap(editMap(alpha, 'spec', betaSpecOf), 'status', (status) => {
    const total = isObject(status.poolReplicas) ? Object.keys(status.poolReplicas).length : 0;
    const summaries = listAt(status, ['workloadSummary']).filter(isObject);
    const allReady = numberOr0(status.readyReplicas) >= numberOr0(status.replicas);
    const ready = summaries.filter((each) => each.readyReplicas === each.replicas).length;
    const counts = { totalWorkloads: total, readyWorkloads: allReady ? total : ready };
    return { ...without(status, alphaStatus), ...counts };
  });
}

function betaToAlpha(beta: Fields): Fields {
  const alpha = editMap(beta, 'spec', alphaSpecOf);
  return editMap(alpha, 'status', (status) => ({
    ...without(status, betaStatus),
    ...replicaCounts(alpha, status),
  }));
}

/** v1beta1 counts workloads, so the replicas that are ready can only be estimated. */
function replicaCounts(alpha: Fields, status: Fields): Fields {
  const perPool = topologyOf(alpha)
    .filter(isObject)
    .flatMap(({ name, replicas }) =>
      typeof name === 'string' ? [[name, numberOr0(replicas)] as const] : [],
    );
  const replicas = perPool.reduce((sum, [, amount]) => sum + amount, 0);
  const total = numberOr0(status.totalWorkloads);
  const readyShare = total > 0 ? numberOr0(status.readyWorkloads) / total : 0;
  const isStateful = valueAt(alpha, ['spec', 'workloadTemplate', 'statefulSetTemplate']);
  return {
    replicas,
    readyReplicas: Math.floor(replicas * readyShare),
    poolReplicas: Object.fromEntries(perPool),
    templateType: isStateful ? 'StatefulSet' : 'Deployment',
  };
}

/**
 * A v1beta1 set whose pools were edited through v1alpha1 keeps its tweaks, and gains one for each
 * changed replica count. An edit that only v1alpha1 can express turns it into a v1alpha1 set.
 */
function mergePoolEdits(restored: Fields, alpha: Fields): Fields {
  const wanted = topologyOf(alpha);
  const shown = topologyOf(betaToAlpha(restored));
  if (deepEqual(shown, wanted)) return restored;
  const added = wanted.filter((pool, i) => !deepEqual(pool, shown[i])).flatMap(replicaTweak);
  const workloadTweaks = [...listAt(restored, ['spec', 'workload', 'workloadTweaks']), ...added];
  const merged = editMap(restored, 'spec', (spec) =>
    editMap(spec, 'workload', (workload) => ({ ...workload, workloadTweaks })),
  );
  if (deepEqual(topologyOf(betaToAlpha(merged)), wanted)) return merged;
  return withFields(restored, { spec: alphaToBeta(alpha).spec });
}

function topologyOf(alpha: Fields): readonly unknown[] {
  return listAt(alpha, ['spec', 'topology', 'pools']);
}
