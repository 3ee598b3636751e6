import {
  boolean,
  dateTime,
  type Fields,
  int32,
  listOf,
  object,
  optional,
  required,
  string,
  stringMap,
  strings,
  usually,
} from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import { spelledOut } from '../kubernetes.js';
import type { Field } from '../shape.js';
import { ageColumn, column, conditions, labelSelector, status, usualCategories } from './common.js';

const commonSpec: Fields = {
  type: optional(
    usually('Edge', 'Cloud'),
    'Whether the nodes are at an edge site or in the cloud. It cannot change later. Before OpenYurt 1.4 it has no default.',
    { default: 'Edge' },
  ),
  labels: optional(
    stringMap,
    'Labels to put on every node of the pool. A `nodepoolSelector` does not see these: it matches `metadata.labels`.',
  ),
  annotations: optional(stringMap, 'Annotations to put on every node of the pool.'),
  taints: optional(
    listOf(spelledOut('Taint')),
    'Taints to put on every node of the pool. A `NoExecute` taint evicts the running pods that do not tolerate it.',
  ),
};

const selector = optional(
  labelSelector,
  'Does not choose the nodes; leave it out. A node joins by its label `apps.openyurt.io/nodepool` (before OpenYurt 1.4, `apps.openyurt.io/desired-nodepool`).',
);

const hostNetwork = optional(
  boolean,
  'Says that the nodes have no network plugin, so that their pods must use the host network. Not for `Cloud` pools. It cannot change later.',
);

const poolScopeResource = object('PoolScopeResource', {
  group: required(
    string,
    'The API group, such as `discovery.k8s.io`. For the core group, write `""`.',
  ),
  version: required(string, 'The API version, such as `v1`.'),
  resource: required(string, 'The plural, in lower case, such as `endpointslices`.'),
});

const leaderSpec: Fields = {
  interConnectivity: optional(
    boolean,
    "Says that the pool's nodes can reach each other directly, which sharing through a leader needs. It cannot change later.",
  ),
  enableLeaderElection: optional(
    boolean,
    'Elects leader nodes, whose YurtHub fetches `poolScopeMetadata` from the cloud once for the whole pool.',
  ),
  leaderElectionStrategy: optional(
    usually('random', 'mark'),
    'Which ready nodes may lead: any (`random`), or those that match `leaderNodeLabelSelector` (`mark`).',
    { default: 'random' },
  ),
  leaderNodeLabelSelector: optional(
    stringMap,
    'The labels that a leader must have under the `mark` strategy. It is a plain map, without `matchLabels`.',
  ),
  leaderReplicas: optional(int32, 'How many leaders to elect.', { default: 1 }),
  poolScopeMetadata: optional(
    listOf(poolScopeResource),
    'The resources that leaders share with the pool. Services and EndpointSlices are always added.',
  ),
};

const commonStatus: Fields = {
  nodes: optional(strings, "The names of the pool's nodes, sorted."),
  readyNodeNum: optional(int32, 'How many nodes are ready.'),
  unreadyNodeNum: optional(int32, 'How many nodes are not ready.'),
};

const leader = object('NodePoolLeader', {
  nodeName: required(string, "The leader node's name."),
  address: required(string, 'Its internal IP address.'),
});

const statusWithoutLeaders = status(object('NodePoolStatus', commonStatus));

const statusV1beta2 = object('NodePoolStatusV1beta2', {
  ...commonStatus,
  leaderEndpoints: optional(listOf(leader), 'The elected leaders.'),
  leaderNum: optional(int32, 'How many leaders there are.'),
  leaderLastElectedTime: optional(dateTime, 'When the leaders last changed.'),
  conditions: conditions('Reserved for the state of the election. OpenYurt sets none.'),
});

function spec(name: string, fields: Fields): Field {
  return optional(
    object(name, { ...commonSpec, ...fields }),
    'What kind of pool this is, and what its nodes are given.',
  );
}

const nodeColumns = [
  column('Type', 'string', '.spec.type'),
  column('ReadyNodes', 'integer', '.status.readyNodeNum'),
  column('NotReadyNodes', 'integer', '.status.unreadyNodeNum'),
];

export const nodePool: KindDefinition[] = defineKind(
  {
    kind: 'NodePool',
    group: 'apps.openyurt.io',
    plural: 'nodepools',
    shortNames: ['np'],
    namespaced: false,
    categories: usualCategories,
    statusSubresource: true,
    embedded: true,
    description:
      'A group of nodes, usually one site, that workloads are placed in and that shares labels, annotations and taints.',
  },
  {
    version: 'v1alpha1',
    served: {},
    stored: { until: '1.3' },
    deprecated: {},
    columns: [...nodeColumns, ageColumn('Age')],
    fields: { spec: spec('NodePoolSpecV1alpha1', { selector }), status: statusWithoutLeaders },
  },
  {
    version: 'v1beta1',
    served: {},
    stored: { since: '1.4', until: '1.6' },
    columns: [...nodeColumns, ageColumn('Age')],
    fields: {
      spec: spec('NodePoolSpecV1beta1', {
        hostNetwork: { ...hostNetwork, releases: { since: '1.4' } },
        selector: { ...selector, releases: { until: '1.3' } },
      }),
      status: statusWithoutLeaders,
    },
  },
  {
    version: 'v1beta2',
    served: { since: '1.7' },
    columns: [
      ...nodeColumns,
      column('LeaderNodes', 'integer', '.status.leaderNum'),
      column('LeaderElectionAge', 'date', '.status.leaderLastElectedTime'),
      ageColumn('Age'),
    ],
    fields: {
      spec: spec('NodePoolSpecV1beta2', { hostNetwork, ...leaderSpec }),
      status: status(statusV1beta2),
    },
  },
);
