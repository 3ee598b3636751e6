// What a v1alpha1 YurtAppSet shares with UnitedDeployment, its earlier name.
import {
  anyObject,
  type Fields,
  int32,
  listOf,
  mapOf,
  object,
  optional,
  required,
  string,
} from '../build.js';
import type { PrinterColumn } from '../definition.js';
import { spelledOut } from '../kubernetes.js';
import type { ObjectShape } from '../shape.js';
import { ageColumn, column, conditions } from './common.js';
import {
  revisionHistoryLimit,
  revisionStatus,
  templateColumn,
  templateType,
  workloadSelector,
  workloadTemplate,
  workloadTemplateText,
} from './workload-template.js';

export const topologyPool: ObjectShape = object('TopologyPool', {
  name: required(
    string,
    "A DNS label, unique in this list, that goes into the workload's name and labels. It need not name a NodePool: `nodeSelectorTerm` alone places the pods.",
  ),
  nodeSelectorTerm: optional(
    spelledOut('NodeSelectorTerm'),
    "The nodes of this pool, usually `apps.openyurt.io/nodepool In [NAME]`. Its expressions join the pods' required node affinity. It cannot change later.",
  ),
  tolerations: optional(
    listOf(spelledOut('Toleration')),
    "Tolerations that this pool's pods get beside the template's. They cannot change later.",
  ),
  replicas: optional(int32, 'How many pods run in this pool. Without it, none do.', {
    required: { since: '1.6' },
  }),
  patch: optional(
    anyObject,
    "A strategic merge patch for this pool's whole Deployment or StatefulSet, so it starts at `metadata` or `spec`. It is applied last.",
  ),
});

const topology = object('Topology', {
  pools: optional(listOf(topologyPool), 'The groups of nodes that each get one workload.'),
});

export const topologySpec: Fields = {
  selector: workloadSelector,
  workloadTemplate: optional(
    workloadTemplate,
    `${workloadTemplateText} Its spec must not set \`replicas\`: each pool does.`,
  ),
  topology: optional(topology, 'Where the workloads run, and how they differ from pool to pool.'),
  revisionHistoryLimit,
};

export const topologyStatus: Fields = {
  ...revisionStatus,
  templateType,
  replicas: required(int32, 'How many pods the workloads ask for, in all.'),
  readyReplicas: optional(int32, 'How many pods are ready, in all.'),
  poolReplicas: optional(mapOf(int32), 'How many pods each pool asks for, by pool name.'),
  conditions: conditions('`PoolProvisioned`, `PoolUpdated` and `PoolFailure`.'),
};

export const topologyColumns: readonly PrinterColumn[] = [
  column('READY', 'integer', '.status.readyReplicas'),
  templateColumn,
  ageColumn('AGE'),
];
