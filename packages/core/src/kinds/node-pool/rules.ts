import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import {
  checkAnnotations,
  checkChoiceOrEmpty,
  checkLabels,
  checkTaints,
  checkTaintsDiffer,
  Field,
  isLabelValue,
} from '../../kubernetes/index.js';
import { ownValue, type Path, quote, valueAt } from '../../model/index.js';
import { desiredPoolLabel, hostNetworkKey, nodeLabel } from '../../model/keys.js';
import {
  checkNameFitsLabel,
  checkUnenforcedChoice,
  isCustomSelector,
  specOf,
} from '../shared/checks.js';
import { reportLoss } from '../shared/conversion/step.js';
import type { Rule } from '../shared/rule.js';
import { hasHostNetworkAnnotation, losesLabels, nodePoolLosses } from './conversion.js';
import { type NodePool, typeLabelOf, withNodePoolDefaults } from './defaults.js';

export const poolTypes = ['Edge', 'Cloud'];
export const hostNetworkField: Path = ['spec', 'hostNetwork'];
const hostNetworkAnnotation: Path = ['metadata', 'annotations', hostNetworkKey];

const checkPoolType: Rule<NodePool> = ({ spec }, context) => {
  const spoilsLabel = typeLabelOf(context.target) !== undefined && !isLabelValue(spec?.type ?? '');
  const check =
    spoilsLabel || hasTrait(context.target, 'poolTypeEnforced')
      ? checkChoiceOrEmpty
      : checkUnenforcedChoice;
  check(spec?.type, specOf(context).at('type'), poolTypes);
};

/** Only the annotations are checked on admission. A bad label or taint fails every node update. */
const checkNodeSettings: Rule<NodePool> = (pool, context) => {
  const { annotations, taints } = pool.spec ?? {};
  const labels = losesLabels(pool, context.target) ? undefined : pool.spec?.labels;
  const spec = specOf(context);
  checkNameFitsLabel(pool, nodeLabel, context);
  checkLabels(labels, spec.at('labels'));
  checkAnnotations(annotations, spec.at('annotations'));
  checkTaints(taints, spec.at('taints'));
  const failsOnRepeats = context.previous && !hasTrait(context.target, 'poolSkipsRepeatedTaints');
  const severity = failsOnRepeats ? 'error' : 'warning';
  const repeats = Field.of(['spec', 'taints'], (found) => context.report({ ...found, severity }));
  checkTaintsDiffer(taints, repeats);

  for (const key of [nodeLabel, desiredPoolLabel]) {
    const value = ownValue(labels, key);
    if (value === undefined) continue;
    const field = spec.at('labels', key);
    const decidesMembership =
      key === nodeLabel || !hasTrait(context.target, 'nodeJoinsByPoolLabel');
    const movesNodes = decidesMembership && value !== pool.metadata.name;
    field.report(
      'membership-label-in-pool',
      `A pool's labels go to the nodes that are already in it, and ${key} is how a node joins one. Remove it here, and set it on each node.`,
      { anchor: 'key', severity: movesNodes ? 'error' : 'warning' },
    );
  }
};

const checkOverwrittenPoolFields: Rule<NodePool> = (pool, context) => {
  const { target, report } = context;
  const { name, labels } = pool.metadata;
  if (isCustomSelector(valueAt(pool, ['spec', 'selector']), nodeLabel, name)) {
    const label = hasTrait(target, 'nodeJoinsByPoolLabel') ? nodeLabel : desiredPoolLabel;
    const fate = hasTrait(target, 'poolSelectorOverwritten') ? 'overwritten' : 'dropped';
    const message = `The selector is ${fate}, and never chooses a pool's nodes. Remove it, and give each node the label ${label} with the pool's name.`;
    specOf(context).at('selector').report('overwritten-field', message);
  }

  const key = typeLabelOf(target);
  const written = key && ownValue(labels, key);
  if (key === undefined || written === undefined) return;
  const actual = ownValue(withNodePoolDefaults(pool, target).metadata.labels, key) ?? '';
  if (written === actual) return;
  const message = `This label is overwritten with ${quote(actual)}, the pool's type in lower case. Remove it, and set "type" in the spec.`;
  report({ rule: 'overwritten-field', path: ['metadata', 'labels', key], message });
};

const checkHostNetwork: Rule<NodePool> = (pool, { target, report }) => {
  const source = hostNetworkSource(pool, target);
  if (source !== undefined && pool.spec?.type === 'Cloud') {
    const message =
      'A Cloud pool cannot use the host network. Remove this setting, or make it an Edge pool.';
    Field.of(source, report).report('host-network-on-cloud-pool', message);
  } else if (source === undefined && hasHostNetworkAnnotation(pool)) {
    const next = hasTrait(target, 'poolHasHostNetwork')
      ? 'Set "hostNetwork: true" in the spec of a v1beta1 or v1beta2 pool.'
      : 'Host-network pools need OpenYurt 1.4.';
    const message = `The annotation is not read on this pool, so it stays off the host network. ${next}`;
    Field.of(hostNetworkAnnotation, report).report('ignored-setting', message);
  }
};

const checkConversionLosses: Rule<NodePool> = (pool, context) => {
  for (const loss of nodePoolLosses(pool, context.target)) {
    const nextStep =
      loss.path[1] === 'labels'
        ? 'Write the pool as v1alpha1.'
        : `Write the pool as v1beta2, or annotate it ${hostNetworkKey}: "true".`;
    reportLoss(pool, loss, nextStep, context);
  }
};

/** The setting through which the target puts this pool on the host network, if there is one. */
export function hostNetworkSource(pool: NodePool, target: Target): Path | undefined {
  const field = valueAt(pool, hostNetworkField);
  const byField = field === true ? hostNetworkField : undefined;
  const byAnnotation = hasHostNetworkAnnotation(pool) ? hostNetworkAnnotation : undefined;
  switch (pool.apiVersion) {
    case 'apps.openyurt.io/v1alpha1':
      return hasTrait(target, 'poolHostNetworkAnnotationRead') ? byAnnotation : undefined;
    case 'apps.openyurt.io/v1beta1':
      if (hasTrait(target, 'poolConversionDropsHostNetwork')) {
        return byAnnotation && (byField ?? byAnnotation);
      }
      // Only a pool that is converted to v1beta2 has its annotation read.
      return field === undefined && hasTrait(target, 'poolHasLeaders') ? byAnnotation : byField;
    case 'apps.openyurt.io/v1beta2':
      return byField;
  }
}

export const nodePoolRules = [
  checkPoolType,
  checkNodeSettings,
  checkOverwrittenPoolFields,
  checkHostNetwork,
  checkConversionLosses,
];
