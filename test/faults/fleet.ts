/* eslint-disable @typescript-eslint/no-explicit-any -- tests reach into any object */
// The fleet that the faults strike, as it begins, and how to find one's way in its objects.
import { alpha, beta, nodePool } from '../controller/resources.js';
import { following, rolloutPlan } from '../controller/rollouts.js';

/** Any object of the cluster. */
export type Json = any;

/** The first stage of each plan. No fault deselects it or gives it an image of its own. */
export const canary = 'porto';
export const shops = ['bergen', 'lyon', 'milan', 'oslo'];
export const regions = ['north', 'south'];

export const planKey = 'yurt-toolkit/rollout-plan';
/** The name of all that is added to a workload by hand. */
export const addition = 'by-hand';
/** No fault waits this long, so a rollout fails only when a fault shortens it. */
export const longDeadline = '1h';

export function shop(name: string, region: string, store: string): Json {
  return nodePool(name, { region, store });
}

/** The canary is a region of its own. */
export function inRegions(chosen: readonly string[]): Json {
  return { matchExpressions: [{ key: 'region', operator: 'In', values: [canary, ...chosen] }] };
}

function workloadTemplate(name: string, spec: object): Json {
  const labels = { app: name };
  const app = {
    name: 'app',
    image: `${name}:0`,
    imagePullPolicy: 'IfNotPresent',
    env: [{ name: 'MODE', value: '0' }],
    resources: { requests: { cpu: '100m' } },
    readinessProbe: { tcpSocket: { port: 80 } },
  };
  const template = { metadata: { labels }, spec: { containers: [app] } };
  return { metadata: { labels }, spec: { selector: { matchLabels: labels }, template, ...spec } };
}

function set(name: string, kind: 'Deployment' | 'StatefulSet'): Json {
  const templates =
    kind === 'Deployment'
      ? { deploymentTemplate: workloadTemplate(name, { replicas: 1 }) }
      : { statefulSetTemplate: workloadTemplate(name, { replicas: 1, serviceName: name }) };
  const spec = { nodepoolSelector: inRegions(regions), workload: { workloadTemplate: templates } };
  return { apiVersion: beta, kind: 'YurtAppSet', metadata: { name }, spec };
}

/** It sets no `replicas`, so its workloads keep the count that they are given by hand. */
function daemon(name: string): Json {
  const spec = {
    selector: { matchLabels: { app: name } },
    nodepoolSelector: inRegions(regions),
    workloadTemplate: { deploymentTemplate: workloadTemplate(name, {}) },
  };
  return { apiVersion: alpha, kind: 'YurtAppDaemon', metadata: { name }, spec };
}

const north = { name: 'north', nodepoolSelector: { matchLabels: { region: 'north' } } };

export const plans: Json[] = [
  rolloutPlan('careful', {
    stages: [
      { name: 'canary', pools: [canary], soak: '1s' },
      { ...north, maxConcurrent: 1 },
      { name: 'rest', approval: true },
    ],
    deadline: longDeadline,
  }),
  rolloutPlan('quick', {
    stages: [{ name: 'canary', pools: [canary] }, north],
    deadline: longDeadline,
    onFailure: 'rollback',
  }),
];

export const resources: Json[] = [
  set('web', 'Deployment'),
  set('db', 'StatefulSet'),
  following('careful', set('till', 'Deployment')),
  following('quick', set('ledger', 'StatefulSet')),
  following('quick', daemon('agent')),
];

/** The resources that take up a plan and drop it again. */
export const planChangers = ['web', 'agent'];

/** The template of the workloads in a set's or a daemon's spec, and their kind. */
export function templateIn({ spec }: Json): { kind: string; template: Json } {
  const { deploymentTemplate, statefulSetTemplate } = (spec.workload ?? spec).workloadTemplate;
  return deploymentTemplate
    ? { kind: 'Deployment', template: deploymentTemplate }
    : { kind: 'StatefulSet', template: statefulSetTemplate };
}

/** The main container of a workload, or of its template. */
export function appIn(workload: Json): Json {
  return workload.spec.template.spec.containers.find(({ name }) => name === 'app');
}

/** Whether its pods never become ready. */
export function isBad(workload: Json): boolean {
  return appIn(workload).image.endsWith(':bad');
}

export function hasPlan(resource: Json): boolean {
  return resource.metadata.annotations?.[planKey] !== undefined;
}

/** The condition, if the controller has reported it for the present spec. */
export function conditionOf({ metadata, status }: Json, type: string): Json {
  if (status?.observedGeneration !== metadata.generation) return undefined;
  return status.conditions?.find((condition) => condition.type === type);
}
