import type { NodeSelectorRequirement, NodeSelectorTerm } from '@yurt-toolkit/schemas';
import { quote } from '../model/index.js';
import { choicesOf } from './choices.js';
import { checkRequiredChoice } from './fields.js';
import { checkLabelValue } from './metadata.js';
import { checkDnsSubdomain } from './names.js';
import { checkExpression } from './selectors.js';
import type { Site } from './site.js';

export function checkNodeSelectorTerm(
  term: NodeSelectorTerm | undefined,
  site: Site,
  checksValues = false,
): void {
  site.each('matchExpressions', term?.matchExpressions, (expression, item) => {
    const isValid = item.passes(() => {
      checkExpression(expression, item, choicesOf('NodeSelectorRequirement', 'operator'));
      if (checksValues) item.each('values', expression.values, checkLabelValue);
    });
    if (isValid) checkComparesNumbers(expression, item);
  });
  site.each('matchFields', term?.matchFields, checkFieldExpression);
}

/** The API server accepts any value here, and the scheduler then fails on it. */
function checkComparesNumbers(
  { operator, values: [value = ''] = [] }: NodeSelectorRequirement,
  site: Site,
): void {
  if ((operator !== 'Gt' && operator !== 'Lt') || /^[+-]?\d+$/.test(value)) return;
  const message = `The operator ${quote(operator)} compares whole numbers, so the scheduler cannot use ${quote(value)}. Give a whole number, or use "In".`;
  site.at('values', 0).report('invalid-selector', message, { severity: 'warning' });
}

function checkFieldExpression(
  { key, operator, values }: NodeSelectorRequirement,
  site: Site,
): void {
  if (checkRequiredChoice(key, site.at('key'), ['metadata.name'])) {
    site.each('values', values, checkDnsSubdomain);
  }
  if (checkRequiredChoice(operator, site.at('operator'), ['In', 'NotIn']) && values?.length !== 1) {
    const message =
      'A test in "matchFields" takes exactly one node name. Write one term for each node.';
    site.at('values').report('invalid-selector', message);
  }
}
