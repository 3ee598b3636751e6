import type { NodeSelectorRequirement, NodeSelectorTerm } from '@yurt-toolkit/schemas';
import { checkRequiredChoice } from './fields.js';
import { checkLabelValue } from './metadata.js';
import { checkDnsSubdomain } from './names.js';
import { checkExpression } from './selectors.js';
import type { Site } from './site.js';

const operators = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'];

export function checkNodeSelectorTerm(
  term: NodeSelectorTerm | undefined,
  site: Site,
  checksValues = false,
): void {
  site.each('matchExpressions', term?.matchExpressions, (expression, item) => {
    checkExpression(expression, item, operators);
    if (checksValues) item.each('values', expression.values, checkLabelValue);
  });
  site.each('matchFields', term?.matchFields, checkFieldExpression);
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
