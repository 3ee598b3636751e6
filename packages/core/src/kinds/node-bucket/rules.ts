// Kinds that controllers write. An export of one is fine; one that was typed by hand is not.
import type { NodeBucketV1alpha1, PoolServiceV1alpha1 } from '@yurt-toolkit/schemas';
import { Field } from '../../kubernetes/field.js';
import { count, ownValue, quote } from '../../model/index.js';
import { nodeLabel, poolSelectorAnnotation } from '../../model/keys.js';
import type { Rule } from '../shared/rule.js';

export const checkNodeBucket: Rule<NodeBucketV1alpha1> = (bucket, { report }) => {
  const { metadata, nodes, numNodes } = bucket;
  if (numNodes !== nodes.length) {
    const field = Field.of(['numNodes'], report);
    const message = `"numNodes" is ${numNodes}, but the bucket lists ${count(nodes.length, 'node')}. Write ${nodes.length}.`;
    field.report('written-by-controller', message, { repair: field.changeTo(nodes.length) });
  } else if (!metadata.ownerReferences?.length) {
    report({
      rule: 'written-by-controller',
      path: ['kind'],
      message: `The controller writes NodeBuckets, and they put no node in a pool. Remove this one, and give the nodes the label ${nodeLabel}.`,
    });
  }
};

export const checkPoolService: Rule<PoolServiceV1alpha1> = ({ metadata }, { report }) => {
  const service = ownValue(metadata.labels, 'openyurt.io/service-name');
  const pool = ownValue(metadata.labels, 'openyurt.io/pool-name');
  const next = `Remove it, and give the Service the annotation ${poolSelectorAnnotation}.`;
  if (service && pool && metadata.name !== `${service}-${pool}`) {
    report({
      rule: 'written-by-controller',
      path: ['metadata', 'name'],
      message: `The controller ignores this PoolService, since its labels call for the name ${quote(`${service}-${pool}`)}. ${next}`,
    });
  } else if (!metadata.ownerReferences?.length) {
    report({
      rule: 'written-by-controller',
      path: ['kind'],
      message: `The controller writes PoolServices, and one made by hand only gets in its way. ${next}`,
    });
  }
};
