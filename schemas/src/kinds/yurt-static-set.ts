import { int32, intOrString, object, optional, required, string, usually } from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import { kubernetesShape } from '../kubernetes.js';
import { ageColumn, column, observedGeneration, status } from './common.js';

const upgradeStrategy = object('YurtStaticSetUpgradeStrategy', {
  type: optional(
    usually('AdvancedRollingUpdate', 'OTA'),
    '`AdvancedRollingUpdate` upgrades the ready nodes, and the others when they return. `OTA` only marks each pod, and waits until the upgrade is asked for on its node.',
    { default: 'AdvancedRollingUpdate' },
  ),
  maxUnavailable: optional(
    intOrString,
    'How many nodes `AdvancedRollingUpdate` upgrades at once: a number, or a percentage that is rounded up.',
    { default: '10%' },
  ),
});

const spec = object('YurtStaticSetSpec', {
  staticPodManifest: optional(
    string,
    "The name of the pod's file in `/etc/kubernetes/manifests` on each node, without `.yaml`. The webhook requires it.",
  ),
  template: optional(
    kubernetesShape('PodTemplateSpec'),
    "The static pod. It takes the set's name and namespace, and cannot use Secrets, ConfigMaps or a service account.",
  ),
  upgradeStrategy: optional(upgradeStrategy, 'How a changed template reaches the nodes.'),
  revisionHistoryLimit: optional(int32, 'Has no effect: the controller keeps no history.', {
    default: 10,
  }),
});

const staticSetStatus = object('YurtStaticSetStatus', {
  observedGeneration,
  totalNumber: required(int32, 'How many nodes run the static pod.'),
  readyNumber: required(int32, 'How many of those pods are ready.'),
  upgradedNumber: required(int32, 'How many of those pods match the template.'),
});

export const yurtStaticSet: KindDefinition[] = defineKind(
  {
    kind: 'YurtStaticSet',
    group: 'apps.openyurt.io',
    plural: 'yurtstaticsets',
    shortNames: ['yss'],
    namespaced: true,
    categories: {},
    statusSubresource: true,
    embedded: false,
    description:
      'Upgrades a static pod on the nodes that already run it. It never adds the pod to a node.',
  },
  {
    version: 'v1alpha1',
    served: { since: '1.3' },
    columns: [
      ageColumn('AGE'),
      column('Total', 'integer', '.status.totalNumber'),
      column('Ready', 'integer', '.status.readyNumber'),
      column('Upgraded', 'integer', '.status.upgradedNumber'),
    ],
    fields: {
      spec: optional(spec, 'The static pod, and how to roll it out.'),
      status: status(staticSetStatus),
    },
  },
);
