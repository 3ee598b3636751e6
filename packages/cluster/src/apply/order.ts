import type { Step } from './step.js';

const everythingElse = '*';

/** No object needs another of its own stage in order to be admitted, so a stage goes in parallel. */
const stages: readonly (readonly string[])[] = [
  ['Namespace'],
  ['CustomResourceDefinition'],
  ['NodePool', 'RolloutPlan'],
  [
    'ClusterRole',
    'ConfigMap',
    'IngressClass',
    'LimitRange',
    'PriorityClass',
    'ResourceQuota',
    'Role',
    'RuntimeClass',
    'ServiceAccount',
    'StorageClass',
  ],
  // A token Secret is deleted if its ServiceAccount is missing; pods learn of Services at their start.
  ['ClusterRoleBinding', 'PersistentVolumeClaim', 'RoleBinding', 'Secret', 'Service'],
  [everythingElse],
  // These would intercept the objects above before their own pods are running.
  ['APIService', 'MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
];

export function inStages(steps: readonly Step[]): Step[][] {
  const named = new Set(stages.flat());
  const keyOf = ({ resource: { kind } }: Step): string => (named.has(kind) ? kind : everythingElse);
  return stages.map((kinds) => steps.filter((step) => kinds.includes(keyOf(step))));
}
