import { int32, listOf, object, optional, required, string } from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import { ageColumn, column, usualCategories } from './common.js';

const node = object('BucketNode', { name: optional(string, "The node's name.") });

export const nodeBucket: KindDefinition[] = defineKind(
  {
    kind: 'NodeBucket',
    group: 'apps.openyurt.io',
    plural: 'nodebuckets',
    shortNames: ['nb'],
    namespaced: false,
    categories: usualCategories,
    statusSubresource: true,
    embedded: false,
    description:
      "Lists some of a NodePool's nodes, so that a change in a large pool sends little to the edge. The controller writes these; you need not.",
  },
  {
    version: 'v1alpha1',
    served: { since: '1.5' },
    columns: [column('NUM-NODES', 'integer', '.numNodes'), ageColumn('AGE')],
    fields: {
      nodes: required(
        listOf(node),
        'The nodes in this bucket. The label `openyurt.io/pool-name` names their pool.',
      ),
      numNodes: required(int32, 'The length of `nodes`.'),
    },
  },
);
