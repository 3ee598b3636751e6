import { hasTrait, type Target, type YurtStaticSetV1alpha1 } from '@yurt-toolkit/schemas';
import { withWebhookPodDefaults } from '../shared/pod-defaults.js';

type Spec = NonNullable<YurtStaticSetV1alpha1['spec']>;

export const rollingUpgrade = 'AdvancedRollingUpdate';

/** Whether the target reads `typed` as the named upgrade strategy. */
export function isStrategy(typed: string, strategy: string, target: Target): boolean {
  if (!hasTrait(target, 'upgradeStrategyIgnoresCase')) return typed === strategy;
  return typed.toLowerCase() === strategy.toLowerCase();
}

export function withStaticSetDefaults(
  set: YurtStaticSetV1alpha1,
  target: Target,
): YurtStaticSetV1alpha1 {
  const spec = {
    ...set.spec,
    upgradeStrategy: defaultedStrategy(set.spec?.upgradeStrategy, target),
    revisionHistoryLimit: set.spec?.revisionHistoryLimit ?? 10,
    template: defaultedTemplate(set, target),
  };
  return { ...set, spec };
}

function defaultedStrategy(
  strategy: Spec['upgradeStrategy'],
  target: Target,
): Spec['upgradeStrategy'] {
  const type = strategy?.type || rollingUpgrade;
  if (!isStrategy(type, rollingUpgrade, target)) return strategy;
  return { ...strategy, type, maxUnavailable: strategy?.maxUnavailable ?? '10%' };
}

function defaultedTemplate(set: YurtStaticSetV1alpha1, target: Target): Spec['template'] {
  const template = set.spec?.template ?? {};
  const metadata = { ...template.metadata };
  delete metadata.name;
  delete metadata.namespace;
  if (set.metadata.name) metadata.name = set.metadata.name;
  if (set.metadata.namespace) metadata.namespace = set.metadata.namespace;
  if (template.spec === undefined) return { ...template, metadata };
  return { ...template, metadata, spec: withWebhookPodDefaults(template.spec, target) };
}
