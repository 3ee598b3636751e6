// Small changes to a seed on which a manager does something unexpected. Few mutants hit them.
import { withValue } from '@yurt-toolkit/core/kubernetes';
import type { Loose } from '../oracle/seeds.js';
import { type Case, digest, sharedPools } from './case.js';
import { seedOf } from './mutants.js';

/** A seed's family and index, and values by their dotted paths. Undefined removes one. */
type Corner = [family: string, index: number, values: Record<string, unknown>];

const alphaPod = 'spec.workloadTemplate.deploymentTemplate.spec.template.spec';
const alphaClaim = 'spec.workloadTemplate.statefulSetTemplate.spec.volumeClaimTemplates.0.spec';
const pod = alphaPod.replace('spec', 'spec.workload');
const claim = alphaClaim.replace('spec', 'spec.workload');
const tweak = 'spec.workload.workloadTweaks.0';
const container = '/spec/template/spec/containers/0';
const required = 'affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution';
const expressions = 'spec.topology.pools.0.nodeSelectorTerm.matchExpressions';
const onlyExpressions = { matchExpressions: [{ key: 'app', operator: 'Exists' }] };

const addedToleration = {
  operation: 'add',
  path: '/spec/template/spec/tolerations/-',
  value: { operator: 'Exists' },
};

const nulled = [
  ...['/spec/template/spec/nodeSelector', '/spec/replicas', '/spec/strategy'],
  ...['ports', 'image', 'resources', 'securityContext'].map((field) => `${container}/${field}`),
].map((path): Corner => {
  const patches = [{ operation: 'add', path }];
  return [
    'sets',
    1,
    { 'spec.workload.workloadTweaks': [{ pools: ['east'], tweaks: { patches } }] },
  ];
});

const created: Corner[] = [
  ...nulled,
  // Without a pool
  ['alpha-sets-with-more', 1, { 'spec.topology.pools': [], [`${alphaClaim}.accessModes`]: ['a'] }],
  [
    'alpha-sets-with-more',
    1,
    { 'spec.topology.pools': [], [`${alphaClaim}.resources.requests.storage`]: 'lots' },
  ],
  ['idle-sets', 0, { [`${pod}.containers.0.image`]: ' web:1' }],
  ['idle-sets', 0, { [`${pod}.containers.0.name`]: 'Not Valid' }],
  ['idle-sets', 0, { [pod.replace('template.spec', 'selector')]: onlyExpressions }],
  ['idle-daemons', 0, { [`${alphaPod}.affinity`]: { podAffinity: {} } }],
  [
    'sets',
    0,
    { [`${tweak}.pools`]: ['hub'], [`${tweak}.tweaks.containerImages.0.targetImage`]: ' web:2' },
  ],
  // The first selector is not read, since its tweak names the only pool.
  ['sets', 2, { [`${tweak}.nodepoolSelector`]: { matchLabels: { zone: 'Not Valid' } } }],
  ['sets', 0, { [`${tweak}.nodepoolSelector`]: { matchLabels: { zone: 'Not Valid' } } }],
  // The server would drop this field, but the webhook reads it.
  ['sets', 1, { [`${pod}.containers.0.env.0.valueFrom.fileKeyRef`]: {} }],
  // What Go writes for an empty value. A patch removes the variable.
  [
    'sets',
    2,
    { [`${pod}.containers.0.env.1.valueFrom`]: { resourceFieldRef: {}, secretKeyRef: {} } },
  ],
  ['sets', 2, { [`${pod}.containers.0.restartPolicyRules`]: [{}, { action: '', exitCodes: {} }] }],
  ['sets', 1, { [`${pod}.volumes.1`]: { name: 'cache', csi: { driver: 'a', fsType: '' } } }],
  [
    'sets',
    1,
    {
      [`${pod}.volumes.1`]: {
        name: 'cache',
        awsElasticBlockStore: { volumeID: 'a', partition: 0 },
      },
    },
  ],
  // Defaults
  ['stateful-sets', 0, { [`${claim}.resources.requests.storage`]: '0.0001' }],
  ['alpha-sets-with-more', 1, { [`${alphaClaim}.resources.requests.storage`]: '0.0001' }],
  ['alpha-sets', 0, { [`${alphaPod}.hostNetwork`]: true }],
  ['daemons', 0, { [`${alphaPod}.hostNetwork`]: true }],
  ['alpha-sets', 0, { [expressions]: [{}] }],
  ['alpha-sets', 1, { [expressions]: [{}, {}] }],
  // Only this pool has a taint, and so tolerations to add to.
  ['daemon-overriders', 0, { 'entries.0.patches': [addedToleration], 'entries.0.pools': ['west'] }],
];

const [{ entries }] = seedOf('daemon-overriders', '');
const overriderEdits = [
  { 'entries.1.pools': ['*', '-east'] },
  ...[
    { operation: 'remove', path: `${container}/ports` },
    { operation: 'add', path: 'spec/paused', value: true },
    { operation: 'add', path: '/spec/template/spec/hostUsers', value: true },
    { operation: 'add', path: '/spec/template/spec/tolerations', value: [{ operator: 'Exists' }] },
  ].map((patch) => ({ 'entries.1.patches': [...entries[1].patches, patch] })),
];

const edited: Corner[] = [
  ...overriderEdits.flatMap((values): Corner[] => [
    ['daemon-overriders', 0, values],
    ['set-overriders', 0, values],
  ]),
  ['sets', 2, { [`${tweak}.tweaks.patches.2.path`]: 'a/b' }],
  ['sets', 2, { [`${tweak}.tweaks.patches.2.path`]: 'a/spec/replicas' }],
  ['sets', 2, { [`${tweak}.tweaks.patches.2.path`]: 'spec/template/spec/priority' }],
  [
    'sets',
    2,
    {
      [`${tweak}.tweaks.patches.2`]: {
        operation: 'add',
        path: `${container}/workingDir`,
        value: '/{{nodepool-label:zone}}',
      },
    },
  ],
  ['daemons', 1, { [`${alphaPod}.${required}`]: undefined }],
  ['daemons', 1, { [`${alphaPod}.nodeSelector.disk`]: 'hdd' }],
  ['alpha-sets', 0, { 'spec.revisionHistoryLimit': 2 }],
  ['alpha-sets', 0, { 'spec.revisionHistoryLimit': 2, 'spec.topology.pools.0.replicas': 5 }],
  ['alpha-sets-with-more', 1, { 'spec.revisionHistoryLimit': 2 }],
];

function caseOf([family, index, values]: Corner, isEdit: boolean): Case {
  const changes = JSON.stringify(Object.entries(values));
  const name = `corner ${family} ${index}${isEdit ? ', edited' : ''}: ${changes}`;
  const objects: Loose[] = seedOf(family, `c${digest(name, 6)}`, index);
  const changed = Object.entries(values).reduce((resource, [path, value]) => {
    const steps = path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
    return withValue(resource, steps, value);
  }, objects[0]);
  return isEdit
    ? { name, pools: sharedPools, objects, edit: changed }
    : { name, pools: sharedPools, objects: objects.with(0, changed) };
}

export function cornerCases(): Case[] {
  return [
    ...created.map((each) => caseOf(each, false)),
    ...edited.map((each) => caseOf(each, true)),
  ];
}
