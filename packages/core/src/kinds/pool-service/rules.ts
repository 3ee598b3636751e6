import type { PoolServiceV1alpha1 } from '@yurt-toolkit/schemas';
import { ownValue, quote } from '../../model/index.js';
import { poolSelectorAnnotation } from '../../model/keys.js';
import type { Rule } from '../shared/rule.js';

/** A controller writes these. An export of one is fine; one that was typed by hand is not. */
export const checkPoolService: Rule<PoolServiceV1alpha1> = ({ metadata }, { report }) => {
  const service = ownValue(metadata.labels, 'openyurt.io/service-name');
  const pool = ownValue(metadata.labels, 'openyurt.io/pool-name');
  const next = `Remove it, and give the Service the annotation ${poolSelectorAnnotation}.`;
  if (service && pool && metadata.name !== `${service}-${pool}`) {
    const message = `The controller ignores this PoolService, since its labels call for the name ${quote(`${service}-${pool}`)}. ${next}`;
    report({ rule: 'written-by-controller', path: ['metadata', 'name'], message });
  } else if (!metadata.ownerReferences?.length) {
    const message = `The controller writes PoolServices, and one made by hand only gets in its way. ${next}`;
    report({ rule: 'written-by-controller', path: ['kind'], message });
  }
};
