import {
  boolean,
  intOrString,
  listOf,
  object,
  oneOf,
  optional,
  required,
  string,
  strings,
} from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import { ageColumn, column, labelSelector } from './common.js';

const stage = object('RolloutStage', {
  name: required(string, 'What status and events call the stage. No other stage may have it.'),
  pools: optional(
    strings,
    'Pools of this stage, by name. A stage with neither `pools` nor `nodepoolSelector` takes all that remain.',
  ),
  nodepoolSelector: optional(
    labelSelector,
    'Pools of this stage, by the labels of their NodePools.',
  ),
  maxConcurrent: optional(
    intOrString,
    "How many pools update at once: a number, or a share of the stage's pools such as `25%`, which is rounded down to no less than 1.",
    { default: '100%' },
  ),
  soak: optional(
    string,
    'How long its pools must stay ready before the next stage starts, such as `10m`.',
    { default: '0s' },
  ),
  approval: optional(boolean, 'Holds the stage until `kubectl yurt rollout approve` releases it.', {
    default: false,
  }),
});

const spec = object('RolloutPlanSpec', {
  stages: required(
    listOf(stage),
    'The stages, in order. A pool belongs to the first that selects it, and pools that none selects form a last stage.',
  ),
  maxFailures: optional(
    intOrString,
    "How many pools of a stage may fail: a number, or a share of the stage's pools such as `10%`, which is rounded down.",
    { default: 0 },
  ),
  deadline: optional(string, 'How long one pool may take to become ready, such as `10m`.', {
    default: '10m',
  }),
  offline: optional(
    oneOf('defer', 'wait'),
    'For a pool with no ready node. `defer` goes on without it and updates it when it returns. `wait` holds its stage.',
    { default: 'defer' },
  ),
  onFailure: optional(
    oneOf('halt', 'rollback'),
    'Past `maxFailures` no further pool starts. `rollback` also returns the updated pools to the last completed revision.',
    { default: 'halt' },
  ),
});

export const rolloutPlan: KindDefinition[] = defineKind(
  {
    kind: 'RolloutPlan',
    group: 'rollouts.yurt-toolkit',
    plural: 'rolloutplans',
    shortNames: [],
    namespaced: false,
    categories: { yurt: {} },
    statusSubresource: false,
    embedded: true,
    description:
      'Says in which order a change of pods reaches the pools. A YurtAppSet or YurtAppDaemon joins it with the annotation `yurt-toolkit/rollout-plan`. Only the embedded controller follows it.',
  },
  {
    version: 'v1alpha1',
    columns: [
      column('OFFLINE', 'string', '.spec.offline'),
      column('ON-FAILURE', 'string', '.spec.onFailure'),
      ageColumn('AGE'),
    ],
    fields: {
      spec: required(spec, 'The stages, and what happens when a pool fails or is offline.'),
    },
  },
);
