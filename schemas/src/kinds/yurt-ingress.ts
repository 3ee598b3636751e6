import {
  dateTime,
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
import { ageColumn, column, status } from './common.js';

const pool = object('IngressPool', {
  name: required(string, 'The name of a NodePool that exists and that no other YurtIngress lists.'),
  ingress_ips: optional(strings, "External IP addresses for the pool's ingress Service."),
});

const spec = object('YurtIngressSpec', {
  pools: optional(listOf(pool), 'The NodePools that each get an ingress controller.'),
  ingress_controller_replicas_per_pool: optional(
    int32,
    'How many controller pods run in each pool. 0 counts as 1.',
    { default: 1 },
  ),
  ingress_controller_image: optional(
    string,
    'The ingress-nginx image. By default, its release v0.48.1.',
  ),
  ingress_webhook_certgen_image: optional(
    string,
    "The image that makes the certificate for the controller's webhook. By default, kube-webhook-certgen v1.5.1.",
  ),
});

const unreadyInfo = object('IngressUnreadyInfo', {
  type: optional(
    usually('Pending', 'Failure'),
    'Whether the controller is still starting, or has failed.',
  ),
  reason: optional(string, 'The cause, as one word for scripts.'),
  message: optional(string, 'The cause, for people.'),
  lastTransitionTime: optional(dateTime, 'When this state began.'),
});

const unreadyPool = object('IngressUnreadyPool', {
  pool: required(pool, 'The pool, as the spec lists it.'),
  unreadyinfo: optional(unreadyInfo, 'Why its controller is not ready.'),
});

const poolStates = object('YurtIngressConditions', {
  ingressreadypools: optional(listOf(pool), 'The pools whose controller is ready.'),
  ingressunreadypools: optional(listOf(unreadyPool), 'The pools whose controller is not ready.'),
});

const ingressStatus = object('YurtIngressStatus', {
  ingress_controller_replicas_per_pool: optional(
    int32,
    'The number of pods per pool that is in effect.',
  ),
  ingress_controller_image: optional(string, 'The controller image that is in effect.'),
  ingress_webhook_certgen_image: optional(string, 'The certificate image that is in effect.'),
  readyNum: optional(int32, 'How many pools have a ready controller.'),
  unreadyNum: optional(int32, 'How many pools do not.'),
  conditions: optional(poolStates, 'The pools, by whether their controller is ready.'),
});

export const yurtIngress: KindDefinition[] = defineKind(
  {
    kind: 'YurtIngress',
    group: 'apps.openyurt.io',
    plural: 'yurtingresses',
    shortNames: ['ying'],
    namespaced: false,
    categories: { all: {} },
    statusSubresource: true,
    embedded: false,
    description:
      'Runs an NGINX ingress controller in each of several NodePools. No later kind replaces it.',
  },
  {
    version: 'v1alpha1',
    served: { until: '0.6' },
    columns: [
      column('Replicas-Per-Pool', 'integer', '.status.ingress_controller_replicas_per_pool'),
      column('ReadyNum', 'integer', '.status.readyNum'),
      column('NotReadyNum', 'integer', '.status.unreadyNum'),
      ageColumn('Age'),
    ],
    fields: {
      spec: optional(spec, 'Which pools get a controller, and what it runs.'),
      status: status(ingressStatus),
    },
  },
);
