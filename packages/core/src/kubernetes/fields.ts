import { joinWords, quote, type RuleId, unknownChoice } from '../model/index.js';
import { type Behaviour, firstVersionWith } from './behaviours.js';
import type { Site } from './site.js';

export const largestInt32 = 2 ** 31 - 1;

/** Checks an optional number against inclusive bounds. Returns whether it is absent or within. */
export function checkRange(
  value: number | undefined,
  site: Site,
  lowest: number,
  highest = Infinity,
): boolean {
  if (value === undefined || (value >= lowest && value <= highest)) return true;
  const range =
    highest === Infinity ? `${lowest} or more` : `a number from ${lowest} to ${highest}`;
  site.report('out-of-range', `${value} is out of range for ${quote(site.field)}. Use ${range}.`);
  return false;
}

/**
 * Checks an optional value against a fixed set. Returns whether it is absent or in the set.
 * Where the server reads an empty string as absent, use `checkChoiceOrEmpty`.
 */
export function checkChoice(
  value: string | undefined,
  site: Site,
  choices: readonly string[],
): boolean {
  if (value === undefined || choices.includes(value)) return true;
  site.add(unknownChoice(site.path, value, choices));
  return false;
}

export function checkChoiceOrEmpty(
  value: string | undefined,
  site: Site,
  choices: readonly string[],
): boolean {
  return value === '' || checkChoice(value, site, choices);
}

export function checkRequiredChoice(
  value: string | undefined,
  site: Site,
  choices: readonly string[],
): boolean {
  if (value) return checkChoice(value, site, choices);
  site.missing(`Use ${alternatives(choices)}.`);
  return false;
}

/** Reports each of the fields that is absent, empty or an empty list. */
export function checkRequired<T>(
  object: T,
  site: Site,
  fields: readonly (keyof T & string)[],
): void {
  for (const field of fields) {
    const value = object[field];
    if (!value || (Array.isArray(value) && value.length === 0)) site.at(field).missing();
  }
}

/**
 * The one of `fields` that is set. Each further one is reported, and so is having none,
 * unless that is allowed. A field whose feature gate is off does not count.
 */
export function checkOneOf<K extends string>(
  object: Readonly<Partial<Record<K, unknown>>>,
  site: Site,
  { fields, gates, optional = false }: OneOf<K>,
): K | undefined {
  let chosen: K | undefined;
  let dropped: { field: K; gate: Behaviour } | undefined;
  // In the order written, so that the later of two is the one reported.
  for (const field of Object.keys(object) as K[]) {
    if (object[field] === undefined || !fields.includes(field)) continue;
    const gate = gates?.[field];
    if (gate !== undefined && !site.has(gate)) dropped = { field, gate };
    else if (chosen === undefined) chosen = field;
    else reportConflict(site.at(field), chosen);
  }
  if (chosen !== undefined) return chosen;
  if (dropped !== undefined) reportDropped(site.at(dropped.field), dropped.gate);
  else if (!optional) {
    const usable = fields.filter((field) => gates?.[field] === undefined || site.has(gates[field]));
    site.report(
      'missing-field',
      `${quote(site.field)} is incomplete. Add ${alternatives(usable)}.`,
    );
  }
  return undefined;
}

export interface OneOf<K extends string> {
  readonly fields: readonly K[];
  readonly gates?: Readonly<Partial<Record<K, Behaviour>>>;
  readonly optional?: boolean;
}

export function reportConflict(site: Site, otherField: string): void {
  const message = `${quote(site.field)} cannot be used together with ${quote(otherField)}. Keep one of them.`;
  site.report('conflicting-fields', message, { anchor: 'key' });
}

function reportDropped(site: Site, gate: Behaviour): void {
  const since = firstVersionWith(gate);
  const upgrade = since === Infinity ? '' : `, as it is from Kubernetes 1.${since}`;
  site.report(
    'feature-gate-off',
    `The API server drops ${quote(site.field)} and refuses what is left, unless its feature gate ${gate} is on${upgrade}. Use something else, or turn this rule off if your cluster has the gate on.`,
  );
}

/** Remembers a name, and reports it if it was seen before. Returns whether it is new. */
export function checkUnique(
  name: string,
  site: Site,
  seen: Map<string, Site>,
  noun: string,
  rule: RuleId = 'duplicate-entry',
): boolean {
  const first = seen.get(name);
  if (first === undefined) {
    seen.set(name, site);
    return true;
  }
  site.report(rule, `The ${noun} ${quote(name)} is used twice. Change or remove one of them.`, {
    related: [{ message: 'First used here.', path: first.path }],
  });
  return false;
}

export function alternatives(words: readonly string[]): string {
  return joinWords(words.map(quote), 'or');
}
