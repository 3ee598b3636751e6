// The keywords that our validators need beyond JSON Schema's.
import { _, type Ajv, type Code, type KeywordCxt } from 'ajv';
import {
  type KubernetesMinor,
  oldestKubernetes,
  type Range,
  type Runtime,
  runtimes,
} from '../../src/releases/versions.js';

function anyOf(alternatives: Code[]): Code {
  return alternatives.reduce((code, alternative) => _`${code} || ${alternative}`, _`false`);
}

/** Validators are called with the target as `this`. */
function targetIsOneOf(chosen: readonly Runtime[]): Code {
  if (chosen.length === runtimes.length) return _`true`;
  return anyOf(chosen.map((runtime) => _`this.openyurt === ${runtime}`));
}

/** Keywords that are one condition, under which a value passes. */
type Conditions = Record<string, (context: KeywordCxt) => Code>;

const stringConditions: Conditions = {
  dateTime: ({ data }) => _`isDateTime(${data})`,
  // ajv's own `minLength` and `maxLength` would import ajv at run time.
  shortest: ({ data, schemaCode }) => _`[...${data}].length >= ${schemaCode}`,
  longest: ({ data, schemaCode }) => _`[...${data}].length <= ${schemaCode}`,
};

const targetConditions: Conditions = {
  existsIn: ({ schema }) => targetIsOneOf(schema as Runtime[]),
  existsInKubernetes: ({ schema }) => {
    const { since = oldestKubernetes, until = Infinity } = schema as Range<KubernetesMinor>;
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

function addConditions(ajv: Ajv, conditions: Conditions, type?: 'string'): void {
  for (const [keyword, condition] of Object.entries(conditions)) {
    ajv.addKeyword({ keyword, type, code: (context) => context.pass(_`(${condition(context)})`) });
  }
}

export function addKeywords(ajv: Ajv): void {
  addConditions(ajv, stringConditions, 'string');
  addConditions(ajv, targetConditions);
  ajv.addKeyword({ keyword: 'onlyFields', type: 'object', code: refuseOtherFields });
  ajv.addKeyword({ keyword: 'requiredIn', type: 'object', code: refuseMissingFields });
}
