import { hasTrait, type NodePoolSpecV1beta2 } from '@yurt-toolkit/schemas';
import { checkChoiceOrEmpty, checkLabels, checkRange, type Field } from '../../kubernetes/index.js';
import type { Report } from '../../model/index.js';
import { specOf } from '../shared/checks.js';
import type { Rule, RuleContext } from '../shared/rule.js';
import type { NodePool } from './defaults.js';

export const checkLeaders: Rule<NodePool> = (pool, context) => {
  if (pool.apiVersion !== 'apps.openyurt.io/v1beta2' || pool.spec === undefined) return;
  const { spec } = pool;
  const field = specOf(context);
  const isSelectorRead = spec.enableLeaderElection && spec.leaderElectionStrategy === 'mark';
  const lenient: Report = (finding) => context.report({ ...finding, severity: 'warning' });
  const ofSelector = isSelectorRead ? field : specOf({ ...context, report: lenient });
  checkLabels(spec.leaderNodeLabelSelector, ofSelector.at('leaderNodeLabelSelector'));
  const strategy = field.at('leaderElectionStrategy');
  if (checkChoiceOrEmpty(spec.leaderElectionStrategy, strategy, ['random', 'mark'])) {
    checkElection(spec, field);
  }
  checkLeaderReplicas(spec, field.at('leaderReplicas'), context);
  field.each('poolScopeMetadata', spec.poolScopeMetadata, ({ version, resource }, item) => {
    if (version && resource) return;
    const message = 'This entry names nothing to share. Fill in "version" and "resource".';
    item.at(version ? 'resource' : 'version').report('ignored-setting', message);
  });
};

function checkElection(spec: NodePoolSpecV1beta2, field: Field): void {
  const { enableLeaderElection, leaderNodeLabelSelector = {}, leaderReplicas = 1 } = spec;
  const isMarked = spec.leaderElectionStrategy === 'mark';
  const hasSelector = Object.keys(leaderNodeLabelSelector).length > 0;
  if (isMarked && !hasSelector) {
    const message =
      'The strategy "mark" can elect no leader without "leaderNodeLabelSelector". Add the labels of the candidate nodes there, or use "random".';
    field.at('leaderElectionStrategy').report('leader-selector-missing', message, {
      severity: enableLeaderElection ? 'error' : 'warning',
    });
  } else if (hasSelector && !isMarked) {
    const message =
      'The strategy is "random", which ignores this selector. Set "leaderElectionStrategy: mark".';
    field.at('leaderNodeLabelSelector').report('ignored-setting', message);
  } else if (enableLeaderElection === undefined && (isMarked || leaderReplicas > 1)) {
    const message =
      'No leader is elected, because election is off by default. Set "enableLeaderElection: true".';
    field
      .at(isMarked ? 'leaderElectionStrategy' : 'leaderReplicas')
      .report('ignored-setting', message);
  }
}

function checkLeaderReplicas(
  { leaderReplicas = 1, enableLeaderElection }: NodePoolSpecV1beta2,
  field: Field,
  { target, previous }: RuleContext<NodePool>,
): void {
  if (leaderReplicas > 0) return;
  const isCreateOnly = hasTrait(target, 'poolDefaultedOnlyOnCreate');
  const keepsValue = isCreateOnly && previous !== undefined;
  if (leaderReplicas < 0 && (keepsValue || !isCreateOnly)) {
    checkRange(leaderReplicas, field, 1);
  } else if (!keepsValue && (leaderReplicas < 0 || enableLeaderElection)) {
    const message = `${leaderReplicas} is replaced by 1 when the pool is created. Write 1 or more; for no leaders, turn "enableLeaderElection" off.`;
    field.report('overwritten-field', message);
  }
}
