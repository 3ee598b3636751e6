import { object, optional, required, strings } from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import { ageColumn, healthConditions, labelSelector, status, usualCategories } from './common.js';
import {
  overriderColumn,
  overriderStatus,
  revisionHistoryLimit,
  revisionStatus,
  templateColumn,
  templateType,
  workloadSelector,
  workloadTemplate,
  workloadTemplateText,
} from './workload-template.js';

const spec = object('YurtAppDaemonSpec', {
  selector: workloadSelector,
  nodepoolSelector: required(
    labelSelector,
    'The NodePools to run in, by their `metadata.labels`. `{}` matches all.',
  ),
  workloadTemplate: optional(
    workloadTemplate,
    `${workloadTemplateText} The pool replaces the pods' \`nodeSelector\` and required node affinity, and its taints are tolerated.`,
  ),
  revisionHistoryLimit,
});

const daemonStatus = object('YurtAppDaemonStatus', {
  ...revisionStatus,
  ...overriderStatus,
  templateType,
  nodepools: optional(strings, 'The names of the NodePools that are selected.'),
  conditions: healthConditions('`WorkLoadProvisioned`, `WorkLoadUpdated` and `WorkLoadFailure`.'),
});

export const yurtAppDaemon: KindDefinition[] = defineKind(
  {
    kind: 'YurtAppDaemon',
    group: 'apps.openyurt.io',
    plural: 'yurtappdaemons',
    shortNames: ['yad'],
    namespaced: true,
    categories: { ...usualCategories, all: { since: '1.3', until: '1.6' } },
    statusSubresource: true,
    embedded: true,
    description:
      'Runs the same workload in every NodePool that a selector matches, as pools come and go. A v1beta1 YurtAppSet with a `nodepoolSelector` does the same.',
  },
  {
    version: 'v1alpha1',
    served: {},
    native: { until: '1.6' },
    deprecated: { since: '1.5' },
    columns: [templateColumn, ageColumn('AGE'), overriderColumn],
    fields: {
      spec: optional(spec, 'What to run, and in which NodePools.'),
      status: status(daemonStatus),
    },
  },
);
