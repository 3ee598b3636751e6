import type { LabelSelector, MatchResources, NamedRuleWithOperations } from '@yurt-toolkit/schemas';
import { mapAt } from '../../model/index.js';
import type { StringMap } from '../metadata.js';
import { matchesSelector, requirementsOf } from '../selectors.js';
import { type AdmissionRequest, namespaceNameLabel, type RequestNamespace } from './request.js';

/** `maybe` if it depends on the labels of a Namespace that is not known. */
export type Match = 'yes' | 'no' | 'maybe';

export function matchOf(match: MatchResources = {}, request: AdmissionRequest): Match {
  const { resourceRules = [], excludeResourceRules = [], objectSelector = {} } = match;
  const covers = (rule: NamedRuleWithOperations): boolean => ruleCovers(rule, request);
  if (resourceRules.length > 0 && !resourceRules.some(covers)) return 'no';
  if (excludeResourceRules.some(covers)) return 'no';
  if (!matchesSelector(objectSelector, request.labels)) return 'no';
  return matchOfNamespace(match.namespaceSelector ?? {}, request.namespace);
}

function ruleCovers(rule: NamedRuleWithOperations, request: AdmissionRequest): boolean {
  const { resourceNames = [], resources = [] } = rule;
  const has = (listed: readonly string[] | undefined, wanted: string): boolean =>
    listed?.some((one) => one === '*' || one === wanted) ?? false;
  // "pods/*" takes in the pods themselves.
  const withoutWildcard = resources.map((resource) => resource.replace(/\/\*$/, ''));
  return (
    rule.scope !== 'Cluster' &&
    has(rule.operations, 'CREATE') &&
    has(rule.apiGroups, request.group) &&
    has(rule.apiVersions, 'v1') &&
    has(withoutWildcard, request.resource) &&
    (resourceNames.length === 0 || resourceNames.includes(request.name))
  );
}

function matchOfNamespace(selector: LabelSelector, { name, object }: RequestNamespace): Match {
  const written = mapAt(object, ['metadata', 'labels']) as StringMap;
  const labels = { ...written, [namespaceNameLabel]: name };
  const terms = requirementsOf(selector);
  const known = terms.filter(({ key }) => object !== undefined || key === namespaceNameLabel);
  if (!matchesSelector({ matchExpressions: known }, labels)) return 'no';
  return known.length === terms.length ? 'yes' : 'maybe';
}
