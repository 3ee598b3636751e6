import { int32, integer, listOf, object, optional, required, string, strings } from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import {
  ageColumn,
  column,
  healthConditions,
  labelSelector,
  status,
  usualCategories,
} from './common.js';
import { topologyColumns, topologyPool, topologySpec, topologyStatus } from './topology.js';
import {
  jsonPatch,
  overriderColumn,
  overriderStatus,
  revisionHistoryLimit,
  revisionStatus,
  workloadTemplate,
  workloadTemplateText,
} from './workload-template.js';

const containerImage = object('ContainerImageTweak', {
  name: required(string, 'The name of a container or init container in the template.'),
  targetImage: required(string, 'The image that it runs in these pools.'),
});

const tweaks = object('Tweaks', {
  replicas: optional(
    int32,
    "How many pods run in each of these pools, in place of the template's number.",
  ),
  containerImages: optional(
    listOf(containerImage),
    "Images that replace the template's, by container name.",
  ),
  patches: optional(
    listOf(jsonPatch('TweakPatch', '{{nodepool-name}}')),
    'JSON Patch operations for any other change. They run in order, after the replicas and images of all matching tweaks. In a value, the embedded controller also fills in `{{nodepool-label:KEY}}` and `{{nodepool-annotation:KEY}}`.',
  ),
});

const workloadTweak = object('WorkloadTweak', {
  pools: optional(
    strings,
    'The NodePools that this tweak applies to, by name. Naming a pool here does not deploy to it: `spec.pools` or `spec.nodepoolSelector` must select it too.',
  ),
  nodepoolSelector: optional(
    labelSelector,
    'The NodePools that this tweak applies to, by their `metadata.labels`, beside those in `pools`. `{}` matches all. With neither field, the tweak never applies.',
  ),
  tweaks: required(tweaks, 'What differs from the template in these pools.'),
});

const workload = object('YurtAppSetWorkload', {
  workloadTemplate: required(
    workloadTemplate,
    `${workloadTemplateText} The choice cannot change later.`,
  ),
  workloadTweaks: optional(
    listOf(workloadTweak),
    'Differences between pools. Every entry that matches a pool applies to it, in order, so a later one wins.',
  ),
});

const legacy = object('YurtAppSetLegacy', {
  format: required(integer, 'The version of this record.'),
  digest: required(
    string,
    'A digest of the pools and tweaks that were derived from this record. Once they differ from it, the set is held back until the record is removed.',
  ),
  selector: optional(labelSelector, 'The v1alpha1 `spec.selector`.'),
  pools: optional(listOf(topologyPool), 'The v1alpha1 `spec.topology.pools`.'),
});

const specV1beta1 = object('YurtAppSetSpecV1beta1', {
  pools: optional(
    strings,
    'The NodePools to run in, by name. A name is skipped until such a NodePool exists.',
  ),
  nodepoolSelector: optional(
    labelSelector,
    'The NodePools to run in, by their `metadata.labels`, beside those in `pools`. `{}` matches all; leaving it out matches none.',
  ),
  workload: required(
    workload,
    'What runs in each pool: one template, and tweaks for the pools that differ.',
  ),
  revisionHistoryLimit,
  legacy: optional(
    legacy,
    'What a v1alpha1 YurtAppSet said that v1beta1 cannot express. Conversion writes it; do not write it by hand.',
    { embeddedOnly: true },
  ),
});

const statusV1beta1 = object('YurtAppSetStatusV1beta1', {
  ...revisionStatus,
  totalWorkloads: required(int32, 'How many workloads the set owns.'),
  readyWorkloads: required(int32, 'How many of them have all their pods ready.'),
  updatedWorkloads: optional(int32, 'How many of them have rolled out the current revision.'),
  conditions: healthConditions(
    '`PoolFound`, `AppDispatched`, `AppUpdated`, `AppDeleted` and `AppReady`.',
  ),
});

export const yurtAppSet: KindDefinition[] = defineKind(
  {
    kind: 'YurtAppSet',
    group: 'apps.openyurt.io',
    plural: 'yurtappsets',
    shortNames: ['yas'],
    namespaced: true,
    categories: { ...usualCategories, all: { since: '1.5', until: '1.6' } },
    statusSubresource: true,
    embedded: true,
    description:
      'Runs one Deployment or StatefulSet in each of several pools, from one template that each pool can adjust.',
  },
  {
    version: 'v1alpha1',
    served: {},
    stored: { until: '1.4' },
    deprecated: { since: '1.5' },
    columns: [...topologyColumns, overriderColumn],
    fields: {
      spec: optional(object('YurtAppSetSpecV1alpha1', topologySpec), 'What to run, and where.'),
      status: status(object('YurtAppSetStatusV1alpha1', { ...topologyStatus, ...overriderStatus })),
    },
  },
  {
    version: 'v1beta1',
    served: { since: '1.5' },
    columns: [
      column('TOTAL', 'integer', '.status.totalWorkloads'),
      column('READY', 'integer', '.status.readyWorkloads'),
      column('UPDATED', 'integer', '.status.updatedWorkloads'),
      ageColumn('AGE'),
    ],
    fields: {
      spec: optional(specV1beta1, 'What to run, and in which NodePools.'),
      status: status(statusV1beta1),
    },
  },
);
