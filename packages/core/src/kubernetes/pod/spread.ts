import type { TopologySpreadConstraint } from '@yurt-toolkit/schemas';
import { choicesOf } from '../choices.js';
import { checkChoice, checkRange, checkRequiredChoice, checkUnique } from '../fields.js';
import { checkLabelSelector } from '../selectors.js';
import type { Site } from '../site.js';
import type { PodContext } from './context.js';
import { checkKeysAreNew, checkKeysMerge, checkLabelKeys } from './label-keys.js';

export function checkTopologySpread(pod: PodContext, spec: Site): void {
  if (pod.spec.topologySpreadConstraints === undefined) return;
  const seen = new Map<string, Site>();
  const actions = choicesOf('TopologySpreadConstraint', 'whenUnsatisfiable');
  spec.each('topologySpreadConstraints', pod.spec.topologySpreadConstraints, (constraint, site) => {
    const { maxSkew, topologyKey, whenUnsatisfiable = '' } = constraint;
    if (maxSkew === undefined) {
      site.at('maxSkew').missing('Give the largest difference in pods, such as 1.');
    } else checkRange(maxSkew, site.at('maxSkew'), 1);
    if (!topologyKey) {
      site
        .at('topologyKey')
        .missing('Name a label of nodes, such as "topology.kubernetes.io/zone".');
    }
    if (
      checkRequiredChoice(whenUnsatisfiable, site.at('whenUnsatisfiable'), actions) &&
      topologyKey
    ) {
      checkUnique(`${topologyKey}, ${whenUnsatisfiable}`, site, seen, 'constraint');
    }
    checkDomains(constraint, site);
    checkCountedPods(constraint, site, pod);
  });
}

function checkDomains(constraint: TopologySpreadConstraint, site: Site): void {
  const { minDomains, whenUnsatisfiable } = constraint;
  if (minDomains !== undefined && site.has('MinDomainsInPodTopologySpread')) {
    if (
      checkRange(minDomains, site.at('minDomains'), 1) &&
      whenUnsatisfiable === 'ScheduleAnyway'
    ) {
      const message =
        '"minDomains" only goes with "whenUnsatisfiable: DoNotSchedule". Remove it, or set that.';
      site.at('minDomains').report('conflicting-fields', message, { anchor: 'key' });
    }
  }
  if (!site.has('NodeInclusionPolicyInPodTopologySpread')) return;
  for (const field of ['nodeAffinityPolicy', 'nodeTaintsPolicy'] as const) {
    checkChoice(constraint[field], site.at(field), choicesOf('TopologySpreadConstraint', field));
  }
}

function checkCountedPods(constraint: TopologySpreadConstraint, site: Site, pod: PodContext): void {
  const { labelSelector, matchLabelKeys } = constraint;
  if (site.has('spreadSelectorIsChecked')) {
    checkLabelSelector(labelSelector, site.at('labelSelector'));
  }
  if (matchLabelKeys?.length && site.has('MatchLabelKeysInPodTopologySpread')) {
    checkLabelKeys(constraint, 'matchLabelKeys', site);
    if (site.has('spreadKeysMergeIntoSelector')) checkKeysMerge(constraint, site, pod);
    else checkKeysAreNew(constraint, site);
  } else if (labelSelector === undefined) {
    const message =
      'Without "labelSelector", this constraint counts no pods and spreads nothing. Add a selector for the labels of the pods.';
    site.report('ineffective-spread', message);
  }
}
