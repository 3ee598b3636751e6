import type { LabelSelector, LabelSelectorRequirement } from '@yurt-toolkit/schemas';
import { ownValue, quote } from '../model/index.js';
import { checkRequiredChoice } from './field-checks.js';
import { checkLabelKey, checkLabels, checkLabelValue, type StringMap } from './metadata.js';
import { isLabelValue, isQualifiedName } from './names.js';
import type { Field } from './field.js';

const operators = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

/** An absent selector matches nothing, an empty one everything, and an unknown operator nothing. */
export function matchesSelector(
  selector: LabelSelector | undefined,
  labels: StringMap | undefined,
): boolean {
  if (selector === undefined) return false;
  const { matchLabels = {}, matchExpressions = [] } = selector;
  return (
    Object.entries(matchLabels).every(([key, value]) => ownValue(labels, key) === value) &&
    matchExpressions.every((expression) => matchesExpression(expression, labels))
  );
}

export function isEmptySelector({ matchLabels = {}, matchExpressions }: LabelSelector): boolean {
  return !matchExpressions?.length && Object.keys(matchLabels).length === 0;
}

/** All that a selector asks for, with its `matchLabels` as expressions. */
export function requirementsOf(selector: LabelSelector): LabelSelectorRequirement[] {
  const labels = Object.entries(selector.matchLabels ?? {});
  const ofLabels = labels.map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  return [...ofLabels, ...(selector.matchExpressions ?? [])];
}

export function matchesExpression(
  { key = '', operator, values = [] }: LabelSelectorRequirement,
  labels: StringMap | undefined,
): boolean {
  const value = ownValue(labels, key);
  const isListed = value !== undefined && values.includes(value);
  switch (operator) {
    case 'In':
      return isListed;
    case 'NotIn':
      return !isListed;
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    // Only kubectl's notation has these two.
    case '<':
      return /^\d+$/.test(value ?? '') && Number(value) < Number(values[0]);
    case '>':
      return /^\d+$/.test(value ?? '') && Number(value) > Number(values[0]);
    default:
      return false;
  }
}

/** Reads kubectl's notation, as in `tier=edge,zone in (a,b),!canary`. Undefined if malformed. */
export function parseSelector(text: string): LabelSelector | undefined {
  // Kubernetes knows no other spaces than these, and stumbles over a pair of commas that ends a list.
  if (/\s|[^,](,,)+\)/.test(text.replaceAll(/[ \t\r\n]/g, ''))) return undefined;
  if (text.trim() === '') return {};
  const matchExpressions: LabelSelectorRequirement[] = [];
  for (const term of splitTerms(text)) {
    const expression = parseTerm(term.trim());
    if (
      !isQualifiedName(expression.key ?? '') ||
      expression.values?.every(isLabelValue) === false
    ) {
      return undefined;
    }
    matchExpressions.push(expression);
  }
  return { matchExpressions };
}

/** Splits at the commas that are outside parentheses. */
function splitTerms(text: string): string[] {
  const terms: string[] = [];
  let isInList = false;
  for (const piece of text.split(',')) {
    terms.push(isInList ? `${terms.pop() ?? ''},${piece}` : piece);
    isInList = (isInList || piece.includes('(')) && !piece.includes(')');
  }
  return terms;
}

function parseTerm(term: string): LabelSelectorRequirement {
  const match =
    /^([^\s!=<>]+)\s*(!=|==?|[<>](?=\s*\d{1,18}$))(.*)$/s.exec(term) ??
    /^(\S+)\s+(in|notin)\s*\((.*)\)$/s.exec(term);
  if (match === null) {
    return term.startsWith('!')
      ? { key: term.slice(1).trim(), operator: 'DoesNotExist' }
      : { key: term, operator: 'Exists' };
  }
  const [, key = '', sign, list = ''] = match;
  if (sign === '<' || sign === '>') return { key, operator: sign, values: [list.trim()] };
  const operator = sign === '!=' || sign === 'notin' ? 'NotIn' : 'In';
  return { key, operator, values: list.split(',').map((value) => value.trim()) };
}

export function checkLabelSelector(
  selector: LabelSelector | undefined,
  field: Field,
  checksValues = true,
): void {
  if (selector === undefined) return;
  checkLabels(selector.matchLabels, field.at('matchLabels'));
  field.each('matchExpressions', selector.matchExpressions, (expression, item) => {
    checkExpression(expression, item, operators);
    if (checksValues) item.each('values', expression.values, checkLabelValue);
  });
}

/** Checks the key, the operator and the number of values, for label and node selectors alike. */
export function checkExpression(
  { key, operator = '', values = [] }: LabelSelectorRequirement,
  field: Field,
  allowedOperators: readonly string[],
): void {
  if (key) checkLabelKey(key, field.at('key'));
  else field.at('key').missing('Name the label to test.');
  if (!checkRequiredChoice(operator, field.at('operator'), allowedOperators)) return;
  const fault = valueCountFault(operator, values.length);
  if (fault !== undefined) {
    field.at('values').report('invalid-selector', `The operator ${quote(operator)} ${fault}`);
  }
}

function valueCountFault(operator: string, amount: number): string | undefined {
  switch (operator) {
    case 'In':
    case 'NotIn':
      return amount > 0 ? undefined : 'needs values. List them, or use "Exists" or "DoesNotExist".';
    case 'Exists':
    case 'DoesNotExist':
      return amount === 0 ? undefined : 'takes no values. Remove them, or use "In" or "NotIn".';
    default:
      return amount === 1 ? undefined : 'compares with one number. List exactly one value.';
  }
}
