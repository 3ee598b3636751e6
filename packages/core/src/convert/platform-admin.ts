import { isList, isObject, valueAt } from '../model/index.js';
import {
  editMap,
  type Fields,
  jsonAnnotationOf,
  listAt,
  numberOr0,
  withAnnotation,
  withFields,
  without,
} from './fields.js';
import type { Link } from './step.js';

/** v1alpha1's lists of extra objects, and the annotations in which v1alpha2 reads them as JSON. */
export const extraObjectLists = [
  { field: 'additionalDeployments', annotation: 'AdditionalDeployments' },
  { field: 'additionalServices', annotation: 'AdditionalServices' },
] as const;

const alpha1Counters = [
  'serviceReplicas',
  'serviceReadyReplicas',
  'deploymentReplicas',
  'deploymentReadyReplicas',
];

export const platformAdminLinks: readonly Link[] = [
  {
    older: 'iot.openyurt.io/v1alpha1',
    newer: 'iot.openyurt.io/v1alpha2',
    up: { map: alpha1ToAlpha2, indivisible: [['status']] },
    down: { map: alpha2ToAlpha1, indivisible: [['status']] },
  },
  {
    older: 'iot.openyurt.io/v1alpha2',
    newer: 'iot.openyurt.io/v1beta1',
    up: { map: alpha2ToBeta, merge: { paths: [['spec', 'nodepools']], edits: replaceFirstPool } },
    down: { map: betaToAlpha2 },
  },
];

function alpha1ToAlpha2(alpha1: Fields): Fields {
  const dropped = ['serviceType', ...extraObjectLists.map(({ field }) => field)];
  let admin = editMap(alpha1, 'spec', (spec) => without(spec, dropped));
  for (const { field, annotation } of extraObjectLists) {
    const extras = listAt(alpha1, ['spec', field]);
    if (extras.length > 0) admin = withAnnotation(admin, annotation, JSON.stringify(extras));
  }
  return editMap(admin, 'status', (status) => {
    const ready = numberOr0(status.deploymentReadyReplicas);
    return withFields(without(status, alpha1Counters), {
      readyComponentNum: ready || undefined,
      unreadyComponentNum: numberOr0(status.deploymentReplicas) - ready || undefined,
    });
  });
}

function alpha2ToAlpha1(alpha2: Fields): Fields {
  let admin = editMap(alpha2, 'spec', (spec) =>
    without(spec, ['platform', 'components', 'security']),
  );
  for (const { field, annotation } of extraObjectLists) {
    const extras = jsonAnnotationOf(alpha2, annotation);
    if (!isList(extras) || !isObject(admin.spec)) continue;
    admin = editMap(admin, 'spec', (spec) => ({ ...spec, [field]: extras }));
    admin = withAnnotation(admin, annotation, undefined);
  }
  return editMap(admin, 'status', ({ readyComponentNum, unreadyComponentNum, ...status }) => {
    const total = numberOr0(readyComponentNum) + numberOr0(unreadyComponentNum) || undefined;
    return withFields(status, {
      serviceReplicas: total,
      serviceReadyReplicas: readyComponentNum,
      deploymentReplicas: total,
      deploymentReadyReplicas: readyComponentNum,
    });
  });
}

function alpha2ToBeta(alpha2: Fields): Fields {
  return editMap(alpha2, 'spec', ({ poolName, ...spec }) =>
    poolName ? { ...spec, nodepools: [poolName] } : spec,
  );
}

function betaToAlpha2(beta: Fields): Fields {
  const [poolName] = listAt(beta, ['spec', 'nodepools']);
  return editMap(beta, 'spec', (spec) => withFields(spec, { nodepools: undefined, poolName }));
}

/** v1alpha2 shows only the first pool, so an edit made there leaves the others in place. */
function replaceFirstPool(restored: Fields, alpha2: Fields): Fields {
  const poolName = valueAt(alpha2, ['spec', 'poolName']);
  const [first, ...others] = listAt(restored, ['spec', 'nodepools']);
  if (first === poolName) return restored;
  const nodepools = poolName ? [poolName, ...others.filter((pool) => pool !== poolName)] : others;
  return editMap(restored, 'spec', (spec) => ({ ...spec, nodepools }));
}
