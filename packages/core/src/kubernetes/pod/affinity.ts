import type { NodeAffinity, PodAffinityTerm } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkRange } from '../fields.js';
import { checkDnsLabel, checkQualifiedName } from '../names.js';
import { checkNodeSelectorTerm } from '../node-selectors.js';
import { checkLabelSelector } from '../selectors.js';
import type { Site } from '../site.js';
import type { PodContext } from './context.js';
import { checkKeysMerge, checkLabelKeys } from './label-keys.js';

const required = 'requiredDuringSchedulingIgnoredDuringExecution';
const preferred = 'preferredDuringSchedulingIgnoredDuringExecution';

export function checkAffinity(pod: PodContext, affinitySite: Site): void {
  const { affinity } = pod.spec;
  if (affinity?.nodeAffinity) {
    checkNodeAffinity(affinity.nodeAffinity, affinitySite.at('nodeAffinity'));
  }
  for (const field of ['podAffinity', 'podAntiAffinity'] as const) {
    const rules = affinity?.[field];
    if (rules === undefined) continue;
    const site = affinitySite.at(field);
    site.each(required, rules[required], (term, item) => checkPodTerm(term, item, pod));
    site.each(preferred, rules[preferred], ({ weight, podAffinityTerm }, item) => {
      checkWeight(weight, item.at('weight'));
      if (podAffinityTerm) checkPodTerm(podAffinityTerm, item.at('podAffinityTerm'), pod);
      else item.at('podAffinityTerm').missing('Put the selector and "topologyKey" under it.');
    });
  }
}

function checkNodeAffinity(affinity: NodeAffinity, site: Site): void {
  if (affinity[required] !== undefined) {
    const terms = affinity[required].nodeSelectorTerms;
    if (!terms?.length) site.at(required, 'nodeSelectorTerms').missing('List at least one term.');
    site.at(required).each('nodeSelectorTerms', terms, (term, item) => {
      checkNodeSelectorTerm(term, item, site.has('nodeAffinityValuesAreChecked'));
    });
  }
  site.each(preferred, affinity[preferred], ({ weight, preference }, item) => {
    checkWeight(weight, item.at('weight'));
    checkNodeSelectorTerm(preference, item.at('preference'));
  });
}

function checkWeight(weight: number | undefined, site: Site): void {
  if (weight === undefined) site.missing('Give a number from 1 to 100.');
  else checkRange(weight, site, 1, 100);
}

function checkPodTerm(term: PodAffinityTerm, site: Site, pod: PodContext): void {
  const checksValues = site.has('selectorValuesAreChecked');
  checkLabelSelector(term.labelSelector, site.at('labelSelector'), checksValues);
  if (site.has('PodAffinityNamespaceSelector')) {
    checkLabelSelector(term.namespaceSelector, site.at('namespaceSelector'), checksValues);
  }
  site.each('namespaces', term.namespaces, checkDnsLabel);
  if (term.topologyKey) checkQualifiedName(term.topologyKey, site.at('topologyKey'));
  else site.at('topologyKey').missing('Name a label of nodes, such as "kubernetes.io/hostname".');

  if (!site.has('MatchLabelKeysInPodAffinity')) return;
  checkLabelKeys(term, 'matchLabelKeys', site);
  checkLabelKeys(term, 'mismatchLabelKeys', site);
  checkKeysMerge(term, site, pod);
  const matched = new Set(term.matchLabelKeys);
  site.each('mismatchLabelKeys', term.mismatchLabelKeys, (key, item) => {
    if (!matched.has(key)) return;
    item.report(
      'invalid-label-keys',
      `No pod can both match and differ in ${quote(key)}. Remove it from one of the two lists.`,
    );
  });
}
