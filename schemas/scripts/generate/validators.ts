import { Ajv, type SchemaObject } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { definitions } from '../../src/kinds/index.js';
import { hasField, isRequired } from '../../src/releases/availability.js';
import { newestKubernetes, type Runtime, runtimes } from '../../src/releases/versions.js';
import type { Field, ObjectShape, ScalarShape, Shape } from '../../src/shape.js';
import { addKeywords } from './keywords.js';
import { withoutErrorReports } from './strip-errors.js';

const int32Range = { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };
// Larger integers may fit an int64, but that is for the structure check to say.
const safeRange = { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER };

/** Equal schemas compile to one function. These are their ids, by their JSON. */
const sharedIds = new Map<string, string>();

function idOf(schema: SchemaObject): string {
  const json = JSON.stringify(schema);
  const id = sharedIds.get(json) ?? `shared${sharedIds.size}`;
  sharedIds.set(json, id);
  return id;
}

/** A check of the type alone is shorter than a call. */
function referenceTo(shape: Shape, owner: ObjectShape['owner']): SchemaObject {
  const schema = schemaOf(shape, owner);
  const isTypeAlone = JSON.stringify(schema) === JSON.stringify({ type: shape.type });
  return isTypeAlone ? schema : { $ref: idOf(schema) };
}

function runtimesWhere(holds: typeof hasField, field: Field): Runtime[] {
  const kubernetes = field.kubernetes?.until ?? newestKubernetes;
  return runtimes.filter((openyurt) => holds(field, { openyurt, kubernetes }));
}

function stringSchema(shape: ScalarShape): SchemaObject {
  const { enum: values, pattern, minLength, maxLength } = shape;
  return { enum: values, pattern, shortest: minLength, longest: maxLength };
}

function schemaOf(shape: Shape, owner: ObjectShape['owner']): SchemaObject {
  switch (shape.type) {
    case 'object':
      return objectSchema(shape);
    case 'array':
      return { type: 'array', items: referenceTo(shape.items, owner) };
    case 'map':
      return { type: 'object', additionalProperties: referenceTo(shape.values, owner) };
    case 'any':
      return {
        type: shape.objectOnly ? 'object' : ['object', 'array', 'string', 'number', 'boolean'],
      };
    case 'string':
      return {
        type: 'string',
        ...(shape.format === 'date-time' && { dateTime: true }),
        ...(owner === 'openyurt' && stringSchema(shape)),
      };
    case 'integer': {
      const range = shape.format === 'int32' ? int32Range : safeRange;
      return { type: 'integer', ...range, minimum: shape.minimum ?? range.minimum };
    }
    case 'int-or-string':
      return { type: ['string', 'integer'], ...int32Range };
    case 'quantity':
      return { type: ['string', 'number'] };
    case 'number':
    case 'boolean':
      return { type: shape.type };
  }
}

function fieldSchema(field: Field, owner: ObjectShape['owner']): SchemaObject {
  const existsIn = runtimesWhere(hasField, field);
  return {
    ...referenceTo(field.shape, owner),
    ...(existsIn.length < runtimes.length && { existsIn }),
    ...(field.kubernetes && { existsInKubernetes: field.kubernetes }),
  };
}

function objectSchema(shape: ObjectShape): SchemaObject {
  const fields = [...shape.fields];
  const enforced = shape.owner === 'openyurt' ? fields.filter(([, field]) => field.required) : [];
  return {
    type: 'object',
    onlyFields: [...shape.fields.keys()],
    properties: Object.fromEntries(
      fields.map(([name, field]) => [name, fieldSchema(field, shape.owner)]),
    ),
    requiredIn: enforced.map(([name, field]) => [name, runtimesWhere(isRequired, field)]),
  };
}

/** A module that exports one validator per definition, under the name of its shape. */
export function validatorsSource(): string {
  const ajv = new Ajv({
    code: { source: true, esm: true, lines: true },
    allowUnionTypes: true,
    inlineRefs: false,
    messages: false,
    passContext: true,
    validateSchema: false,
  });
  addKeywords(ajv);
  const exported = Object.fromEntries(
    definitions.map(({ shape }) => [shape.name, idOf(objectSchema(shape))]),
  );
  for (const [json, id] of sharedIds) ajv.addSchema(JSON.parse(json) as SchemaObject, id);
  return withoutErrorReports(
    `import { isDateTime } from '../formats.js';\n${standalone(ajv, exported)}`,
  );
}

export function validatorDeclarations(): string {
  const type = "(this: import('../releases/versions.js').Target, value: unknown) => boolean";
  return definitions.map(({ shape }) => `export const ${shape.name}: ${type};\n`).join('');
}
