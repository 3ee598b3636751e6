import type { TopologySpreadConstraint } from '@yurt-toolkit/schemas';
import {
  checkEnum,
  checkRange,
  checkRequiredChoice,
  checkUnique,
  choicesOf,
} from '../field-checks.js';
import type { Field } from '../field.js';
import { checkLabelSelector } from '../selectors.js';
import type { PodContext } from './context.js';
import { checkKeysAreNew, checkKeysMerge, checkLabelKeys } from './label-keys.js';

export function checkTopologySpread(pod: PodContext, spec: Field): void {
  const constraints = pod.spec.topologySpreadConstraints;
  if (constraints === undefined) return;
  const seen = new Map<string, Field>();
  const actions = choicesOf('TopologySpreadConstraint', 'whenUnsatisfiable');
  spec.each('topologySpreadConstraints', constraints, (constraint, field) => {
    const { maxSkew, topologyKey, whenUnsatisfiable = '' } = constraint;
    const [skew, key] = [field.at('maxSkew'), field.at('topologyKey')];
    if (maxSkew === undefined) skew.missing('Give the largest difference in pods, such as 1.');
    else checkRange(maxSkew, skew, 1);
    if (!topologyKey) key.missing('Name a label of nodes, such as "topology.kubernetes.io/zone".');
    const isKnown = checkRequiredChoice(whenUnsatisfiable, field.at('whenUnsatisfiable'), actions);
    if (isKnown && topologyKey) {
      checkUnique(`${topologyKey}, ${whenUnsatisfiable}`, field, seen, 'constraint');
    }
    checkDomains(constraint, field);
    checkCountedPods(constraint, field, pod);
  });
}

function checkDomains(constraint: TopologySpreadConstraint, field: Field): void {
  const { minDomains, whenUnsatisfiable } = constraint;
  if (minDomains !== undefined && field.has('MinDomainsInPodTopologySpread')) {
    const isInRange = checkRange(minDomains, field.at('minDomains'), 1);
    if (isInRange && whenUnsatisfiable === 'ScheduleAnyway') {
      const message =
        '"minDomains" only goes with "whenUnsatisfiable: DoNotSchedule". Remove it, or set that.';
      field.at('minDomains').report('conflicting-fields', message, { anchor: 'key' });
    }
  }
  if (!field.has('NodeInclusionPolicyInPodTopologySpread')) return;
  for (const key of ['nodeAffinityPolicy', 'nodeTaintsPolicy'] as const) {
    checkEnum(constraint[key], field.at(key), 'TopologySpreadConstraint');
  }
}

function checkCountedPods(
  constraint: TopologySpreadConstraint,
  field: Field,
  pod: PodContext,
): void {
  const { labelSelector, matchLabelKeys } = constraint;
  if (field.has('spreadSelectorIsChecked')) {
    checkLabelSelector(labelSelector, field.at('labelSelector'));
  }
  if (matchLabelKeys?.length && field.has('MatchLabelKeysInPodTopologySpread')) {
    checkLabelKeys(constraint, 'matchLabelKeys', field);
    if (field.has('spreadKeysMergeIntoSelector')) checkKeysMerge(constraint, field, pod);
    else checkKeysAreNew(constraint, field);
  } else if (labelSelector === undefined) {
    const message =
      'Without "labelSelector", this constraint counts no pods and spreads nothing. Add a selector for the labels of the pods.';
    field.report('ineffective-spread', message);
  }
}
