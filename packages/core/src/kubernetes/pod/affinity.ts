import type { NodeAffinity, PodAffinityTerm } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkRange } from '../field-checks.js';
import { checkDnsLabel, checkQualifiedName } from '../names.js';
import { checkNodeSelectorTerm } from '../node-selectors.js';
import { checkLabelSelector } from '../selectors.js';
import type { Field } from '../field.js';
import type { PodContext } from './context.js';
import { checkKeysMerge, checkLabelKeys } from './label-keys.js';

const required = 'requiredDuringSchedulingIgnoredDuringExecution';
const preferred = 'preferredDuringSchedulingIgnoredDuringExecution';

export function checkAffinity(pod: PodContext, affinityField: Field): void {
  const { affinity } = pod.spec;
  if (affinity?.nodeAffinity) {
    checkNodeAffinity(affinity.nodeAffinity, affinityField.at('nodeAffinity'));
  }
  for (const key of ['podAffinity', 'podAntiAffinity'] as const) {
    const rules = affinity?.[key];
    if (rules === undefined) continue;
    const field = affinityField.at(key);
    field.each(required, rules[required], (term, item) => checkPodTerm(term, item, pod));
    field.each(preferred, rules[preferred], ({ weight, podAffinityTerm }, item) => {
      checkWeight(weight, item.at('weight'));
      if (podAffinityTerm) checkPodTerm(podAffinityTerm, item.at('podAffinityTerm'), pod);
      else item.at('podAffinityTerm').missing('Put the selector and "topologyKey" under it.');
    });
  }
}

function checkNodeAffinity(affinity: NodeAffinity, field: Field): void {
  if (affinity[required] !== undefined) {
    const terms = affinity[required].nodeSelectorTerms;
    if (!terms?.length) field.at(required, 'nodeSelectorTerms').missing('List at least one term.');
    field.at(required).each('nodeSelectorTerms', terms, (term, item) => {
      checkNodeSelectorTerm(term, item, field.has('nodeAffinityValuesAreChecked'));
    });
  }
  field.each(preferred, affinity[preferred], ({ weight, preference }, item) => {
    checkWeight(weight, item.at('weight'));
    checkNodeSelectorTerm(preference, item.at('preference'));
  });
}

function checkWeight(weight: number | undefined, field: Field): void {
  if (weight === undefined) field.missing('Give a number from 1 to 100.');
  else checkRange(weight, field, 1, 100);
}

function checkPodTerm(term: PodAffinityTerm, field: Field, pod: PodContext): void {
  const checksValues = field.has('selectorValuesAreChecked');
  checkLabelSelector(term.labelSelector, field.at('labelSelector'), checksValues);
  if (field.has('PodAffinityNamespaceSelector')) {
    checkLabelSelector(term.namespaceSelector, field.at('namespaceSelector'), checksValues);
  }
  field.each('namespaces', term.namespaces, checkDnsLabel);
  if (term.topologyKey) checkQualifiedName(term.topologyKey, field.at('topologyKey'));
  else field.at('topologyKey').missing('Name a label of nodes, such as "kubernetes.io/hostname".');

  if (!field.has('MatchLabelKeysInPodAffinity')) return;
  checkLabelKeys(term, 'matchLabelKeys', field);
  checkLabelKeys(term, 'mismatchLabelKeys', field);
  checkKeysMerge(term, field, pod);
  const matched = new Set(term.matchLabelKeys);
  field.each('mismatchLabelKeys', term.mismatchLabelKeys, (key, item) => {
    if (!matched.has(key)) return;
    const message = `No pod can both match and differ in ${quote(key)}. Remove it from one of the two lists.`;
    item.report('invalid-label-keys', message);
  });
}
