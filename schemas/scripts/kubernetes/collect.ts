import type { FieldRecord } from '../../src/kubernetes.js';
import { kindDefinitions } from './kinds.js';
import type { OpenApiDefinitions, OpenApiSchema } from './servers.js';

/** What one server says of a field. */
export type Sighting = Omit<FieldRecord, 'since' | 'until' | 'required'> & { required: boolean };

/** Type name, then field name, to what one server says. */
export type ServerTypes = Map<string, Map<string, Sighting>>;

const roots = [
  'io.k8s.api.apps.v1.Deployment',
  'io.k8s.api.apps.v1.StatefulSet',
  'io.k8s.api.core.v1.Pod',
  'io.k8s.api.core.v1.PersistentVolumeClaim',
  'io.k8s.api.core.v1.Service',
  'io.k8s.api.core.v1.Taint',
  ...kindDefinitions,
];

const scalarsByName = new Map([
  ['Quantity', 'quantity'],
  ['IntOrString', 'int-or-string'],
  ['Time', 'date-time'],
  ['FieldsV1', 'object'],
]);

function shortName(reference: string): string {
  return reference.slice(reference.lastIndexOf('.') + 1);
}

/** The types whose short name belongs to another, of Kubernetes' or of OpenYurt's. */
const longNames = new Map([
  ['autoscaling.v1.CrossVersionObjectReference', 'CrossVersionObjectReferenceV1'],
  ['autoscaling.v1.HorizontalPodAutoscaler', 'HorizontalPodAutoscalerV1'],
  ['autoscaling.v1.HorizontalPodAutoscalerSpec', 'HorizontalPodAutoscalerSpecV1'],
  ['autoscaling.v1.HorizontalPodAutoscalerStatus', 'HorizontalPodAutoscalerStatusV1'],
  ['discovery.v1.Endpoint', 'SliceEndpoint'],
  ['discovery.v1.EndpointPort', 'SlicePort'],
  ['rbac.v1.Subject', 'RoleSubject'],
]);

export function typeNameOf(definition: string): string {
  return longNames.get(definition.replace(/^.*io\.k8s\.api\./, '')) ?? shortName(definition);
}

function scalarType(schema: OpenApiSchema): string {
  const type = schema.$ref ? scalarsByName.get(shortName(schema.$ref)) : schema.type;
  if (type === undefined || type === 'array') {
    throw new Error(`No notation for ${JSON.stringify(schema)}: add one to FieldRecord.`);
  }
  return schema.format ?? type;
}

/**
 * The types that one server reaches from the roots. Kubernetes renames and splits types, so a
 * type takes the name that `newer` servers use in the same place.
 */
export function collectTypes(
  definitions: OpenApiDefinitions,
  newer: readonly ServerTypes[],
): ServerTypes {
  const types: ServerTypes = new Map();
  const origins = new Map<string, string>();

  function typeOf(schema: OpenApiSchema, parent: string, field: string): string {
    if (!schema.$ref || scalarsByName.has(shortName(schema.$ref))) return scalarType(schema);
    const newerName = newer.map((server) => server.get(parent)?.get(field)?.type).find(Boolean);
    const name = newerName ?? typeNameOf(schema.$ref);
    visit(name, schema.$ref.replace('#/definitions/', ''));
    return name;
  }

  function visit(name: string, definition: string): void {
    const namesake = origins.get(name) ?? definition;
    if (newer.length === 0 && namesake !== definition) {
      throw new Error(`${namesake} and ${definition} are both ${name}: add one to longNames.`);
    }
    origins.set(name, definition);
    if (types.has(name)) return;
    const fields = new Map<string, Sighting>();
    types.set(name, fields);
    const { properties = {}, required = [] } = definitions[definition] ?? {};
    for (const [field, schema] of Object.entries(properties)) {
      const element = schema.items ?? schema.additionalProperties ?? schema;
      fields.set(field, {
        type: typeOf(element, name, field),
        ...(schema.items && { in: 'list' }),
        ...(schema.additionalProperties && { in: 'map' }),
        required: required.includes(field),
        enum: element.enum,
        patchStrategy: schema['x-kubernetes-patch-strategy'],
        mergeKey: schema['x-kubernetes-patch-merge-key'],
      });
    }
  }

  for (const root of roots) if (root in definitions) visit(typeNameOf(root), root);
  return types;
}
