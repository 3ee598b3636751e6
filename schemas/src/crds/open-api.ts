import type { KindDefinition } from '../definition.js';
import { hasField, isRequired } from '../releases/availability.js';
import type { Target } from '../releases/versions.js';
import type { Field, ObjectShape, ScalarShape, Shape } from '../shape.js';

export interface OpenApiSchema {
  description?: string;
  default?: unknown;
  type?: string;
  format?: string;
  enum?: readonly string[];
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  anyOf?: OpenApiSchema[];
  items?: OpenApiSchema;
  additionalProperties?: OpenApiSchema;
  properties?: Record<string, OpenApiSchema>;
  required?: string[];
  'x-kubernetes-int-or-string'?: true;
  'x-kubernetes-map-type'?: 'atomic';
  'x-kubernetes-preserve-unknown-fields'?: true;
}

/** Server-side apply replaces these whole: a mix of two writers' parts would mean something else. */
const atomicTypes = new Set(['LabelSelector', 'NodeSelectorTerm', 'YurtAppSetLegacy']);

/** The server checks these itself, and refuses a schema that says more of `metadata`. */
const identityFields = new Map([
  ['apiVersion', 'string'],
  ['kind', 'string'],
  ['metadata', 'object'],
]);

/** The schema of one version in a CRD, with the fields that the target has. */
export function openApiSchemaOf(definition: KindDefinition, target: Target): OpenApiSchema {
  const ownFields = [...definition.shape.fields].filter(([name]) => !identityFields.has(name));
  const schema = fieldsSchema(ownFields, target);
  const identity = Object.fromEntries([...identityFields].map(([name, type]) => [name, { type }]));
  const properties: Record<string, OpenApiSchema> = { ...identity, ...schema.properties };
  if (target.openyurt === 'embedded' && properties.status?.properties?.observedGeneration) {
    properties.status = withUnobservedDefault(properties.status);
  }
  return { description: definition.description, ...schema, properties };
}

/** To kstatus, and so to Flux, a resource with no status at all is healthy. */
function withUnobservedDefault(status: OpenApiSchema): OpenApiSchema {
  const zeros = (status.required ?? []).map((name): [string, unknown] => [
    name,
    status.properties?.[name]?.type === 'string' ? '' : 0,
  ]);
  return { ...status, default: { ...Object.fromEntries(zeros), observedGeneration: -1 } };
}

function fieldsSchema(fields: [string, Field][], target: Target): OpenApiSchema {
  const present = fields.filter(([, field]) => hasField(field, target));
  const required = present.filter(([, field]) => isRequired(field, target)).map(([name]) => name);
  const properties = present.map(([name, { shape, description }]): [string, OpenApiSchema] => [
    name,
    { ...(description !== undefined && { description }), ...schemaOf(shape, target) },
  ]);
  return {
    type: 'object',
    ...(required.length > 0 && { required }),
    properties: Object.fromEntries(properties),
  };
}

function objectSchema(shape: ObjectShape, target: Target): OpenApiSchema {
  // Spelling out a pod would tie the CRD to one Kubernetes version, and take a few hundred KB.
  if (shape.owner === 'kubernetes') return { 'x-kubernetes-preserve-unknown-fields': true };
  return {
    ...fieldsSchema([...shape.fields], target),
    ...(atomicTypes.has(shape.name) && { 'x-kubernetes-map-type': 'atomic' }),
  };
}

function scalarSchema(shape: ScalarShape): OpenApiSchema {
  const keywords = Object.entries(shape).filter(([keyword]) => keyword !== 'suggestions');
  return Object.fromEntries(keywords);
}

function schemaOf(shape: Shape, target: Target): OpenApiSchema {
  switch (shape.type) {
    case 'object':
      return objectSchema(shape, target);
    case 'array':
      return { type: 'array', items: schemaOf(shape.items, target) };
    case 'map':
      return { type: 'object', additionalProperties: schemaOf(shape.values, target) };
    case 'any':
      return {
        ...(shape.objectOnly && { type: 'object' }),
        'x-kubernetes-preserve-unknown-fields': true,
      };
    case 'int-or-string':
    case 'quantity':
      return {
        anyOf: [{ type: 'integer' }, { type: 'string' }],
        'x-kubernetes-int-or-string': true,
      };
    default:
      return scalarSchema(shape);
  }
}
