import { nodeLabel } from './namespace.js';

export const alpha = 'apps.openyurt.io/v1alpha1';
export const beta = 'apps.openyurt.io/v1beta1';

const labels = { app: 'web' };
const selector = { matchLabels: labels };

export function nodePool(name: string, poolLabels = {}, spec = {}, version = 'v1beta2') {
  const apiVersion = `apps.openyurt.io/${version}`;
  const metadata = { name, labels: poolLabels };
  return { apiVersion, kind: 'NodePool', metadata, spec: { type: 'Edge', ...spec } };
}

/** A workload template with one container, `web`. */
export function template(container = {}, spec = {}, podSpec = {}) {
  const containers = [{ name: 'web', image: 'nginx:1.27', ...container }];
  return {
    metadata: { labels },
    spec: {
      selector,
      template: { metadata: { labels }, spec: { containers, ...podSpec } },
      ...spec,
    },
  };
}

export function statefulTemplate(container = {}, spec = {}) {
  const claim = {
    metadata: { name: 'data' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1024Mi' } } },
  };
  return template(container, { serviceName: 'web', volumeClaimTemplates: [claim], ...spec });
}

const usual: object = { deploymentTemplate: template() };

export function betaSet(spec: object, workloadTemplate = usual, workloadTweaks?: object[]) {
  return {
    apiVersion: beta,
    kind: 'YurtAppSet',
    metadata: { name: 'web' },
    spec: { workload: { workloadTemplate, workloadTweaks }, ...spec },
  };
}

export function topologyPool(name: string, fields = {}) {
  const matchExpressions = [{ key: nodeLabel, operator: 'In', values: [name] }];
  return { name, nodeSelectorTerm: { matchExpressions }, ...fields };
}

export function alphaSet(pools: object[], workloadTemplate = usual) {
  const spec = { selector, workloadTemplate, topology: { pools } };
  return { apiVersion: alpha, kind: 'YurtAppSet', metadata: { name: 'web' }, spec };
}

export function daemon(poolLabels: object, workloadTemplate = usual) {
  const spec = { selector, workloadTemplate, nodepoolSelector: { matchLabels: poolLabels } };
  return { apiVersion: alpha, kind: 'YurtAppDaemon', metadata: { name: 'web' }, spec };
}

/** A patch that gives a resource another Deployment template. */
export function newTemplate({ apiVersion }: { apiVersion: string }, value: object): object[] {
  const holder = apiVersion === beta ? '/spec/workload' : '/spec';
  return [{ op: 'replace', path: `${holder}/workloadTemplate/deploymentTemplate`, value }];
}

/** A patch that confirms the removal of these pools or components. */
export function confirming(names: string) {
  return { metadata: { annotations: { 'yurt-toolkit/allow-removal': names } } };
}
