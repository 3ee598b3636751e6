import { object, optional } from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import { status } from './common.js';
import { topologyColumns, topologySpec, topologyStatus } from './topology.js';

export const unitedDeployment: KindDefinition[] = defineKind(
  {
    kind: 'UnitedDeployment',
    group: 'apps.openyurt.io',
    plural: 'uniteddeployments',
    shortNames: ['ud'],
    namespaced: true,
    categories: {},
    statusSubresource: true,
    embedded: false,
    description:
      'Runs one Deployment or StatefulSet in each of several groups of nodes. YurtAppSet replaced it.',
  },
  {
    version: 'v1alpha1',
    served: { until: '0.6' },
    deprecated: { until: '0.6' },
    columns: topologyColumns,
    fields: {
      spec: optional(object('UnitedDeploymentSpec', topologySpec), 'What to run, and where.'),
      status: status(object('UnitedDeploymentStatus', topologyStatus)),
    },
  },
);
