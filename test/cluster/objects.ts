export function configMap(name: string, data: Record<string, string> = {}) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data };
}

export const widgets = {
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  plural: 'widgets',
  namespaced: true,
};

/** Each version has the given string fields in its `spec`. The last one is stored. */
export function widgetCrd(versions: Record<string, string[]> = { v1: ['size'] }, kind = 'Widget') {
  const plural = `${kind.toLowerCase()}s`;
  const object = (properties: object) => ({ type: 'object', properties });
  const strings = (fields: string[]) =>
    object(Object.fromEntries(fields.map((field) => [field, { type: 'string' }])));
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.example.com` },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind, plural },
      versions: Object.entries(versions).map(([name, fields], index, all) => ({
        name,
        served: true,
        storage: index === all.length - 1,
        schema: { openAPIV3Schema: object({ spec: strings(fields) }) },
      })),
    },
  };
}

export function namespace(name: string) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
}

export function pool(name: string, labels: Record<string, string> = {}) {
  const apiVersion = 'apps.openyurt.io/v1beta2';
  return { apiVersion, kind: 'NodePool', metadata: { name, labels }, spec: { type: 'Edge' } };
}

export function workloadSpec(app: string, container: object = {}) {
  const containers = [{ name: 'app', image: 'example.com/app:1', ...container }];
  return {
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app } }, spec: { containers } },
  };
}

export function deployment(name: string, container: object = {}, spec: object = {}) {
  const apiVersion = 'apps/v1';
  return {
    apiVersion,
    kind: 'Deployment',
    metadata: { name },
    spec: { ...workloadSpec(name, container), ...spec },
  };
}

export function appSet(name: string, spec: object, workloadTweaks: object[] = [], container = {}) {
  const workloadTemplate = { deploymentTemplate: { spec: workloadSpec(name, container) } };
  return {
    apiVersion: 'apps.openyurt.io/v1beta1',
    kind: 'YurtAppSet',
    metadata: { name },
    spec: { ...spec, workload: { workloadTemplate, workloadTweaks } },
  };
}

/** A v1alpha1 set over the NodePool `a`, with more settings for that pool. */
export function alphaSet(name: string, settings: object = {}) {
  const spec = workloadSpec(name);
  const matchExpressions = [{ key: 'apps.openyurt.io/nodepool', operator: 'In', values: ['a'] }];
  return {
    apiVersion: 'apps.openyurt.io/v1alpha1',
    kind: 'YurtAppSet',
    metadata: { name },
    spec: {
      selector: spec.selector,
      workloadTemplate: { deploymentTemplate: { metadata: spec.template.metadata, spec } },
      topology: {
        pools: [{ name: 'a', replicas: 1, nodeSelectorTerm: { matchExpressions }, ...settings }],
      },
    },
  };
}

export function inNamespace<T extends { metadata: object }>(name: string, object: T): T {
  return { ...object, metadata: { ...object.metadata, namespace: name } };
}
