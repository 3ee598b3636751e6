import { listAt, valueAt } from '../../model/index.js';
import { editMap, type Fields, withFields } from '../shared/conversion/fields.js';
import type { VersionPair } from '../shared/conversion/step.js';

/** The CRDs also list a v1alpha1, which no release has ever served. */
export const platformAdminVersions: readonly VersionPair[] = [
  {
    older: 'iot.openyurt.io/v1alpha2',
    newer: 'iot.openyurt.io/v1beta1',
    up: { map: alpha2ToBeta, merge: { paths: [['spec', 'nodepools']], edits: replaceFirstPool } },
    down: { map: betaToAlpha2 },
  },
];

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
