import builtIn from '../../kubernetes/merging.json';
import { definitions, type Shape } from '../../src/index.js';
import { formatDefinitions, mergingOnly, referenceTo } from '../kubernetes/merging.js';
import type { OpenApiDefinitions, OpenApiSchema } from '../kubernetes/servers.js';

/** The types through which OpenYurt's kinds embed Kubernetes' own. */
const embedded = new Map([
  ['ObjectMeta', 'io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta'],
  ['DeploymentSpec', 'io.k8s.api.apps.v1.DeploymentSpec'],
  ['StatefulSetSpec', 'io.k8s.api.apps.v1.StatefulSetSpec'],
  ['PodTemplateSpec', 'io.k8s.api.core.v1.PodTemplateSpec'],
]);

/** OpenYurt's own lists have no merge keys, so only its objects are described. */
function describe(shape: Shape, types: OpenApiDefinitions): OpenApiSchema {
  if (shape.type !== 'object') return {};
  const name = embedded.get(shape.name) ?? `io.openyurt.${shape.name}`;
  if (!embedded.has(shape.name)) {
    const fields = [...shape.fields].map(
      ([key, field]) => [key, describe(field.shape, types)] as const,
    );
    types[name] = { properties: Object.fromEntries(fields) };
  }
  return referenceTo(name);
}

/**
 * Has kustomize merge a template's lists as it merges a Deployment's. A schema replaces the one
 * that kustomize has built in, so this one repeats how Kubernetes' own kinds merge.
 */
export function openApiText(): string {
  const types: OpenApiDefinitions = { ...builtIn };
  const paths: Record<string, object> = {};
  for (const definition of definitions) {
    const { apiVersion, group, version, kind, plural, namespaced, shape } = definition;
    const type = { group, version, kind };
    const name = `io.openyurt.${shape.name}`;
    describe(shape, types);
    types[name] = { ...types[name], 'x-kubernetes-group-version-kind': [type] };
    // A path with no namespace in it tells kustomize to give the kind none.
    if (!namespaced) {
      paths[`/apis/${apiVersion}/${plural}`] = { get: { 'x-kubernetes-group-version-kind': type } };
    }
  }
  const merging = formatDefinitions(mergingOnly(types));
  return `{"paths": ${formatDefinitions(paths)},\n"definitions": ${merging}}\n`;
}
