/** Set it to a version such as `1.18.8` to run these tests on another Kubernetes. */
export const version = process.env.YURT_TEST_KUBERNETES;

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
