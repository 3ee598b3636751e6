import type { Path } from '../../model/index.js';
import { daemonSetKeys } from './daemon-set.js';
import { checkSwitch, type WellKnownKey } from './key.js';
import { nodeKeys } from './node.js';
import { serviceKeys } from './service.js';

/** Something that has labels and annotations, with the keys that OpenYurt reads on it. */
export interface KeyPlace {
  /** With its article, as messages name it. */
  readonly noun: string;
  readonly keys: readonly WellKnownKey[];
  /** The field that holds the labels and annotations, if it is not `metadata`. */
  readonly holder?: string;
}

const podKeys: readonly WellKnownKey[] = [
  {
    key: 'apps.openyurt.io/exclude-host-network-pool',
    section: 'annotations',
    only: { trait: 'podCanAvoidHostNetworkPools', otherwise: 'Before 1.5, use a node affinity.' },
    check: checkSwitch,
  },
];

const service: KeyPlace = { noun: 'a Service', keys: serviceKeys };
const daemonSet: KeyPlace = { noun: 'a DaemonSet', keys: daemonSetKeys };
const node: KeyPlace = { noun: 'a Node', keys: nodeKeys };
const pod: KeyPlace = { noun: 'a pod or pod template', keys: podKeys };
/** A pool hands these to its nodes. Its own rules judge the labels. */
const poolMembers: KeyPlace = {
  ...node,
  keys: nodeKeys.filter(({ section }) => section === 'annotations'),
  holder: 'spec',
};
/** OpenYurt reads nothing here, but keys that were meant for the others end up on it. */
const otherKind: KeyPlace = { noun: 'another kind', keys: [] };

export const keyPlaces: readonly KeyPlace[] = [service, daemonSet, node, pod];

type Part = readonly [path: Path, place: KeyPlace];

const podTemplate: Part = [['spec', 'template'], pod];
const workload: readonly Part[] = [[[], otherKind], podTemplate];

function templatesUnder(...path: string[]): Part[] {
  return ['deploymentTemplate', 'statefulSetTemplate'].map((template) => [
    [...path, template, 'spec', 'template'],
    pod,
  ]);
}

const alphaWorkload: readonly Part[] = [
  [[], otherKind],
  ...templatesUnder('spec', 'workloadTemplate'),
];

const pool: readonly Part[] = [
  [[], otherKind],
  [[], poolMembers],
];

/** The parts of an object that have keys, by its API version and kind. */
export const partsByType: ReadonlyMap<string, readonly Part[]> = new Map<string, readonly Part[]>([
  ['v1 Service', [[[], service]]],
  ['v1 Node', [[[], node]]],
  ['v1 Pod', [[[], pod]]],
  ['apps/v1 DaemonSet', [[[], daemonSet], podTemplate]],
  ['apps/v1 Deployment', workload],
  ['apps/v1 StatefulSet', workload],
  ['apps/v1 ReplicaSet', workload],
  ['batch/v1 Job', workload],
  ['batch/v1 CronJob', [[['spec', 'jobTemplate', 'spec', 'template'], pod]]],
  ['apps.openyurt.io/v1alpha1 NodePool', pool],
  ['apps.openyurt.io/v1beta1 NodePool', pool],
  ['apps.openyurt.io/v1beta2 NodePool', pool],
  ['apps.openyurt.io/v1alpha1 YurtStaticSet', workload],
  ['apps.openyurt.io/v1alpha1 UnitedDeployment', alphaWorkload],
  ['apps.openyurt.io/v1alpha1 YurtAppDaemon', alphaWorkload],
  ['apps.openyurt.io/v1alpha1 YurtAppSet', alphaWorkload],
  [
    'apps.openyurt.io/v1beta1 YurtAppSet',
    [[[], otherKind], ...templatesUnder('spec', 'workload', 'workloadTemplate')],
  ],
]);
