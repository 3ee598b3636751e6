import { kubernetesShape } from '@yurt-toolkit/schemas';
import { joinWords, quote, type RuleId, unknownChoice } from '../model/index.js';
import { type Behaviour, firstVersionWith } from './behaviours.js';
import type { Field } from './field.js';

export const largestInt32 = 2 ** 31 - 1;

/** Checks an optional number against inclusive bounds. Returns whether it is absent or within. */
export function checkRange(
  value: number | undefined,
  field: Field,
  lowest: number,
  highest = Infinity,
): boolean {
  if (value === undefined || (value >= lowest && value <= highest)) return true;
  const range =
    highest === Infinity ? `${lowest} or more` : `a number from ${lowest} to ${highest}`;
  field.report('out-of-range', `${value} is out of range for ${quote(field.key)}. Use ${range}.`);
  return false;
}

/**
 * Checks an optional value against a fixed set. Returns whether it is absent or in the set.
 * Where the server reads an empty string as absent, use `checkChoiceOrEmpty`.
 */
export function checkChoice(
  value: string | undefined,
  field: Field,
  choices: readonly string[],
): boolean {
  if (value === undefined || choices.includes(value)) return true;
  field.add(unknownChoice(field.path, value, choices));
  return false;
}

export function checkChoiceOrEmpty(
  value: string | undefined,
  field: Field,
  choices: readonly string[],
): boolean {
  return value === '' || checkChoice(value, field, choices);
}

export function checkRequiredChoice(
  value: string | undefined,
  field: Field,
  choices: readonly string[],
): boolean {
  if (value) return checkChoice(value, field, choices);
  field.missing(`Use ${alternatives(choices)}.`);
  return false;
}

/** Reports each of the fields that is absent, empty or an empty list. */
export function checkRequired<T>(
  object: T,
  field: Field,
  fields: readonly (keyof T & string)[],
): void {
  for (const key of fields) {
    const value = object[key];
    if (!value || (Array.isArray(value) && value.length === 0)) field.at(key).missing();
  }
}

/**
 * The one of `fields` that is set. Each further one is reported, and so is having none,
 * unless that is allowed. A field whose feature gate is off does not count.
 */
export function checkOneOf<K extends string>(
  object: Readonly<Partial<Record<K, unknown>>>,
  field: Field,
  { fields, gates, optional = false }: OneOf<K>,
): K | undefined {
  let chosen: K | undefined;
  let dropped: { key: K; gate: Behaviour } | undefined;
  // In the order written, so that the later of two is the one reported.
  for (const key in object) {
    if (object[key] === undefined || !fields.includes(key)) continue;
    const gate = gates?.[key];
    if (gate !== undefined && !field.has(gate)) dropped = { key, gate };
    else if (chosen === undefined) chosen = key;
    else reportConflict(field.at(key), chosen);
  }
  if (chosen !== undefined) return chosen;
  if (dropped !== undefined) reportDropped(field.at(dropped.key), dropped.gate);
  else if (!optional) {
    const usable = fields.filter((key) => gates?.[key] === undefined || field.has(gates[key]));
    const message = `${quote(field.key)} is incomplete. Add ${alternatives(usable)}.`;
    field.report('missing-field', message);
  }
  return undefined;
}

export interface OneOf<K extends string> {
  readonly fields: readonly K[];
  readonly gates?: Readonly<Partial<Record<K, Behaviour>>>;
  readonly optional?: boolean;
}

export function reportConflict(field: Field, otherField: string): void {
  const message = `${quote(field.key)} cannot be used together with ${quote(otherField)}. Keep one of them.`;
  field.report('conflicting-fields', message, { anchor: 'key' });
}

function reportDropped(field: Field, gate: Behaviour): void {
  const since = firstVersionWith(gate);
  const upgrade = since === Infinity ? '' : `, as it is from Kubernetes 1.${since}`;
  const message = `The API server drops ${quote(field.key)} and refuses what is left, unless its feature gate ${gate} is on${upgrade}. Use something else, or turn this rule off if your cluster has the gate on.`;
  field.report('feature-gate-off', message);
}

/** Remembers a name, and reports it if it was seen before. Returns whether it is new. */
export function checkUnique(
  name: string,
  field: Field,
  seen: Map<string, Field>,
  noun: string,
  rule: RuleId = 'duplicate-entry',
): boolean {
  const first = seen.get(name);
  if (first === undefined) {
    seen.set(name, field);
    return true;
  }
  const message = `The ${noun} ${quote(name)} is used twice. Change or remove one of them.`;
  field.report(rule, message, { related: [{ message: 'First used here.', path: first.path }] });
  return false;
}

export function alternatives(words: readonly string[]): string {
  return joinWords(words.map(quote), 'or');
}

type TypeName = Parameters<typeof kubernetesShape>[0];

/** The values that the API server's schema lists for a field, or for the items of a list field. */
export function choicesOf(type: TypeName, field: string): readonly string[] {
  const shape = kubernetesShape(type).fields.get(field)?.shape;
  const scalar = shape?.type === 'array' ? shape.items : shape;
  if (scalar?.type !== 'string' || scalar.enum === undefined) {
    throw new Error(`The shape ${type} lists no values for ${field}.`);
  }
  return scalar.enum;
}

/** `checkChoice` against the values that the schema of `type` lists for the field. */
export function checkEnum(value: string | undefined, field: Field, type: TypeName): boolean {
  return value === undefined || checkChoice(value, field, choicesOf(type, field.key));
}

export function checkEnumOrEmpty(value: string | undefined, field: Field, type: TypeName): boolean {
  return value === '' || checkEnum(value, field, type);
}
