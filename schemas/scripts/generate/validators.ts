import { _, Ajv, type Code, type KeywordCxt, type SchemaObject } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { definitions } from '../../src/kinds/index.js';
import { hasField, isRequired } from '../../src/releases/availability.js';
import {
  newestKubernetes,
  oldestKubernetes,
  releases,
  type Runtime,
} from '../../src/releases/versions.js';
import type { Field, ObjectShape, ScalarShape, Shape } from '../../src/shape.js';
import { objectsUnder } from './shapes.js';
import { withoutErrorReports } from './strip-errors.js';

const runtimes: Runtime[] = [...releases, 'embedded'];
const objects = objectsUnder(definitions.map(({ shape }) => shape));
const int32Range = { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };
// Larger integers may fit an int64, but that is for the structure check to say.
const safeRange = { minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER };

/** Two shapes can share a name: Kubernetes' own type, and the same spelled out in a CRD. */
function idOf(shape: ObjectShape): string {
  return `${shape.name}${objects.indexOf(shape)}`;
}

function runtimesWhere(holds: typeof hasField, field: Field): Runtime[] {
  const kubernetes = field.kubernetes?.until ?? newestKubernetes;
  return runtimes.filter((openyurt) => holds(field, { openyurt, kubernetes }));
}

function stringSchema(shape: ScalarShape): SchemaObject {
  const { enum: values, pattern, minLength, maxLength } = shape;
  return { enum: values, pattern, minLength, maxLength };
}

function schemaOf(shape: Shape, owner: ObjectShape['owner']): SchemaObject {
  switch (shape.type) {
    case 'object':
      return { $ref: idOf(shape) };
    case 'array':
      return { type: 'array', items: schemaOf(shape.items, owner) };
    case 'map':
      return { type: 'object', additionalProperties: schemaOf(shape.values, owner) };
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
    ...schemaOf(field.shape, owner),
    ...(existsIn.length < runtimes.length && { existsIn }),
    ...(field.kubernetes && { existsInKubernetes: field.kubernetes }),
  };
}

function objectSchema(shape: ObjectShape): SchemaObject {
  const fields = [...shape.fields];
  const enforced = shape.owner === 'openyurt' ? fields.filter(([, field]) => field.required) : [];
  return {
    $id: idOf(shape),
    type: 'object',
    onlyFields: [...shape.fields.keys()],
    properties: Object.fromEntries(
      fields.map(([name, field]) => [name, fieldSchema(field, shape.owner)]),
    ),
    requiredIn: enforced.map(([name, field]) => [name, runtimesWhere(isRequired, field)]),
  };
}

function anyOf(conditions: Code[]): Code {
  return conditions.reduce((code, condition) => _`${code} || ${condition}`, _`false`);
}

/** Validators are called with the target as `this`. */
function targetIsOneOf(chosen: readonly Runtime[]): Code {
  if (chosen.length === runtimes.length) return _`true`;
  return anyOf(chosen.map((runtime) => _`this.openyurt === ${runtime}`));
}

/** Our own keywords, each as the condition under which a value passes. */
const keywords: Record<string, (context: KeywordCxt) => Code> = {
  dateTime: ({ data }) => _`isDateTime(${data})`,
  existsIn: ({ schema }) => targetIsOneOf(schema as Runtime[]),
  existsInKubernetes: ({ schema }) => {
    const { since = oldestKubernetes, until = Infinity } = schema as NonNullable<
      Field['kubernetes']
    >;
    return _`this.kubernetes >= ${since} && this.kubernetes <= ${until}`;
  },
};

/** The keyword's value lists pairs of a field's name and the runtimes that require it. */
function refuseMissingFields(context: KeywordCxt): void {
  for (const [name, chosen] of context.schema as [string, Runtime[]][]) {
    const isMissing = _`${context.data}[${name}] === undefined && (${targetIsOneOf(chosen)})`;
    context.gen.if(isMissing, () => context.error());
  }
}

/** As `additionalProperties: false`, which would make the code carry each schema to look names up. */
function refuseOtherFields(context: KeywordCxt): void {
  context.gen.forIn('key', context.data, (key) => {
    const isKnown = anyOf((context.schema as string[]).map((name) => _`${key} === ${name}`));
    context.gen.if(_`!(${isKnown})`, () => context.error());
  });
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
    // Counting code points would need ajv at run time. The warning about this option is muted.
    unicode: false,
    logger: false,
  });
  for (const [keyword, condition] of Object.entries(keywords)) {
    ajv.addKeyword({ keyword, code: (context) => context.pass(_`(${condition(context)})`) });
  }
  ajv.addKeyword({ keyword: 'onlyFields', type: 'object', code: refuseOtherFields });
  ajv.addKeyword({ keyword: 'requiredIn', type: 'object', code: refuseMissingFields });
  ajv.addSchema(objects.map(objectSchema));
  const exported = Object.fromEntries(definitions.map(({ shape }) => [shape.name, idOf(shape)]));
  return withoutErrorReports(
    `import { isDateTime } from '../formats.js';\n${standalone(ajv, exported)}`,
  );
}

export function validatorDeclarations(): string {
  const type = "(this: import('../releases/versions.js').Target, value: unknown) => boolean";
  return definitions.map(({ shape }) => `export const ${shape.name}: ${type};\n`).join('');
}
