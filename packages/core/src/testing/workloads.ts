// Small workload resources for tests, as values. `textOf` makes a file of them.
import { toYaml } from '../yaml/index.js';

const selector = { matchLabels: { app: 'web' } };
const alpha = 'apps.openyurt.io/v1alpha1';

export const podSpecPointer = '/spec/template/spec';

export function workloadSpec(pod: object = {}, spec: object = {}) {
  const containers = [{ name: 'web', image: 'nginx:1' }];
  const template = { metadata: { labels: { app: 'web' } }, spec: { containers, ...pod } };
  return { selector, template, ...spec };
}

export function deployments(pod: object = {}, spec: object = {}) {
  return {
    deploymentTemplate: { metadata: { labels: { app: 'web' } }, spec: workloadSpec(pod, spec) },
  };
}

export function statefulSets(pod: object = {}, spec: object = {}) {
  return {
    statefulSetTemplate: deployments(pod, { serviceName: 'web', ...spec }).deploymentTemplate,
  };
}

export function betaSet({
  name = 'web',
  choice = { pools: ['east', 'west'] } as object,
  template = deployments() as object,
  tweaks = undefined as object[] | undefined,
} = {}) {
  const workload = { workloadTemplate: template, ...(tweaks && { workloadTweaks: tweaks }) };
  const spec = { ...choice, workload };
  return { apiVersion: 'apps.openyurt.io/v1beta1', kind: 'YurtAppSet', metadata: { name }, spec };
}

export function patching(pools: string[], ...patches: [string, string, unknown?][]) {
  const written = patches.map(([operation, path, value]) => ({
    operation,
    path,
    ...(value !== undefined && { value }),
  }));
  return { pools, tweaks: { patches: written } };
}

export function topologyPool(name: string, rest: object = {}) {
  const matchExpressions = [{ key: 'apps.openyurt.io/nodepool', operator: 'In', values: [name] }];
  return { name, replicas: 1, nodeSelectorTerm: { matchExpressions }, ...rest };
}

export function alphaSet(
  pools: object[] = [topologyPool('east')],
  template: object = deployments(),
) {
  const spec = { selector, workloadTemplate: template, topology: { pools } };
  return { apiVersion: alpha, kind: 'YurtAppSet', metadata: { name: 'web' }, spec };
}

export function daemon(template: object = deployments()) {
  const spec = { selector, nodepoolSelector: {}, workloadTemplate: template };
  return { apiVersion: alpha, kind: 'YurtAppDaemon', metadata: { name: 'web' }, spec };
}

export function overrider(kind: string, entries: object[]) {
  const subject = { apiVersion: alpha, kind, name: 'web' };
  return {
    apiVersion: alpha,
    kind: 'YurtAppOverrider',
    metadata: { name: 'sites' },
    subject,
    entries,
  };
}

export function nodePool(name: string, labels: object = {}, spec: object = {}) {
  return {
    apiVersion: 'apps.openyurt.io/v1beta1',
    kind: 'NodePool',
    metadata: { name, labels },
    spec,
  };
}

export function textOf(...resources: object[]): string {
  return resources.map((resource) => toYaml(resource as never)).join('---\n');
}
