import type { NodeBucketV1alpha1 } from '@yurt-toolkit/schemas';
import { Field } from '../../kubernetes/index.js';
import { count } from '../../model/index.js';
import { nodeLabel } from '../../model/keys.js';
import type { Rule } from '../shared/rule.js';

/** A controller writes these. An export of one is fine; one that was typed by hand is not. */
export const checkNodeBucket: Rule<NodeBucketV1alpha1> = (bucket, { report }) => {
  const { metadata, nodes, numNodes } = bucket;
  if (numNodes !== nodes.length) {
    const field = Field.of(['numNodes'], report);
    const message = `"numNodes" is ${numNodes}, but the bucket lists ${count(nodes.length, 'node')}. Write ${nodes.length}.`;
    field.report('written-by-controller', message, { repair: field.changeTo(nodes.length) });
  } else if (!metadata.ownerReferences?.length) {
    const message = `The controller writes NodeBuckets, and they put no node in a pool. Remove this one, and give the nodes the label ${nodeLabel}.`;
    report({ rule: 'written-by-controller', path: ['kind'], message });
  }
};
