import type { NodeSelectorRequirement, NodeSelectorTerm } from '@yurt-toolkit/schemas';
import { quote } from '../model/index.js';
import { checkRequiredChoice, choicesOf } from './field-checks.js';
import type { Field } from './field.js';
import { checkLabelValue } from './metadata.js';
import { checkDnsSubdomain } from './names.js';
import { checkExpression } from './selectors.js';

export function checkNodeSelectorTerm(
  term: NodeSelectorTerm | undefined,
  field: Field,
  checksValues = false,
): void {
  field.each('matchExpressions', term?.matchExpressions, (expression, item) => {
    const isValid = item.passes(() => {
      checkExpression(expression, item, choicesOf('NodeSelectorRequirement', 'operator'));
      if (checksValues) item.each('values', expression.values, checkLabelValue);
    });
    if (isValid) checkComparesNumbers(expression, item);
  });
  field.each('matchFields', term?.matchFields, checkFieldExpression);
}

/** The API server accepts any value here, and the scheduler then fails on it. */
function checkComparesNumbers(
  { operator, values: [value = ''] = [] }: NodeSelectorRequirement,
  field: Field,
): void {
  if ((operator !== 'Gt' && operator !== 'Lt') || /^[+-]?\d+$/.test(value)) return;
  const message = `The operator ${quote(operator)} compares whole numbers, so the scheduler cannot use ${quote(value)}. Give a whole number, or use "In".`;
  field.at('values', 0).report('invalid-selector', message, { severity: 'warning' });
}

function checkFieldExpression(
  { key, operator, values }: NodeSelectorRequirement,
  field: Field,
): void {
  if (checkRequiredChoice(key, field.at('key'), ['metadata.name'])) {
    field.each('values', values, checkDnsSubdomain);
  }
  if (
    checkRequiredChoice(operator, field.at('operator'), ['In', 'NotIn']) &&
    values?.length !== 1
  ) {
    const message =
      'A test in "matchFields" takes exactly one node name. Write one term for each node.';
    field.at('values').report('invalid-selector', message);
  }
}
