import {
  boolean,
  type Fields,
  int32,
  listOf,
  object,
  optional,
  required,
  string,
  strings,
  usually,
} from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import type { Field } from '../shape.js';
import { column, healthConditions, observedGeneration, status, usualCategories } from './common.js';

const component = object('PlatformAdminComponent', {
  name: required(
    string,
    'A component of this EdgeX version, such as `edgex-device-virtual`; `yurt-iot-dock`; or an entry that you added to the ConfigMap `platformadmin-framework`.',
  ),
});

const commonSpec: Fields = {
  version: optional(
    usually('napa', 'minnesota', 'levski', 'kamakura', 'jakarta', 'ireland', 'hanoi'),
    'The EdgeX release, by its code name. Write it out: OpenYurt 1.4 defaults to `minnesota`, and from 1.6 nothing fills it in.',
    { default: 'napa' },
  ),
  platform: optional(usually('edgex'), 'The IoT platform to run. There is only `edgex`.', {
    default: 'edgex',
  }),
  components: optional(
    listOf(component),
    'What to run beside the core components that the version always gets.',
  ),
  security: optional(
    boolean,
    'Runs the variant of EdgeX that has a secret store and an API gateway.',
  ),
  imageRegistry: optional(
    string,
    'Goes in front of each image that names no registry. Only the embedded controller reads it.',
  ),
};

function spec(name: string, pools: Fields): Field {
  return optional(object(name, { ...pools, ...commonSpec }), 'Which EdgeX to run, and where.');
}

const platformStatus = status(
  object('PlatformAdminStatus', {
    observedGeneration: { ...observedGeneration, embeddedOnly: true },
    initialized: optional(boolean, 'Whether the controller has seen this resource.'),
    ready: optional(boolean, 'Whether all components are ready.'),
    readyComponentNum: optional(int32, 'How many components are ready.'),
    unreadyComponentNum: optional(int32, 'How many components are not ready.'),
    conditions: healthConditions('`ConfigmapAvailable` and `ComponentAvailable`.'),
  }),
);

const columns = [
  column('READY', 'boolean', '.status.ready'),
  column('ReadyComponentNum', 'integer', '.status.readyComponentNum'),
  column('UnreadyComponentNum', 'integer', '.status.unreadyComponentNum'),
];

// OpenYurt's CRD also lists a v1alpha1, which no release serves.
export const platformAdmin: KindDefinition[] = defineKind(
  {
    kind: 'PlatformAdmin',
    group: 'iot.openyurt.io',
    plural: 'platformadmins',
    shortNames: ['pa'],
    namespaced: true,
    categories: usualCategories,
    statusSubresource: true,
    embedded: true,
    description:
      'Runs the EdgeX Foundry IoT platform in NodePools, as one YurtAppSet and Service per component.',
  },
  {
    version: 'v1alpha2',
    served: { since: '1.4', until: '1.5' },
    columns,
    fields: {
      spec: spec('PlatformAdminSpecV1alpha2', {
        poolName: optional(
          string,
          'The NodePool to run in. It must exist, and have no other PlatformAdmin.',
        ),
      }),
      status: platformStatus,
    },
  },
  {
    version: 'v1beta1',
    served: { since: '1.6' },
    columns,
    fields: {
      spec: spec('PlatformAdminSpecV1beta1', {
        nodepools: optional(
          strings,
          'The NodePools to run in, by name. Each must exist, and have no other PlatformAdmin.',
        ),
      }),
      status: platformStatus,
    },
  },
);
