import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import { isObject, mapAt, quote, unknownChoice, valueAt } from '../../model/index.js';
import { annotationOf } from '../shared/conversion/fields.js';
import { isStrategy, rollingUpgrade } from '../static-set/defaults.js';
import { upgradeStrategies } from '../static-set/rules.js';
import { reportNoEffect, type Use, type WellKnownKey } from './key.js';

const strategyKey = 'apps.openyurt.io/update-strategy';
const oldRollingName = 'Auto';

export const daemonSetKeys: readonly WellKnownKey[] = [
  { key: strategyKey, section: 'annotations', check: checkStrategy },
  { key: 'apps.openyurt.io/max-unavailable', section: 'annotations', check: checkBatchSize },
];

function isKnownStrategy(value: string, target: Target): boolean {
  if (upgradeStrategies.some((strategy) => isStrategy(value, strategy, target))) return true;
  return hasTrait(target, 'daemonSetHasAutoStrategy') && isStrategy(value, oldRollingName, target);
}

function checkStrategy(use: Use): void {
  const { value, field, object, context } = use;
  if (isKnownStrategy(value, context.target)) {
    const spec = valueAt(object, ['spec']);
    const strategy = valueAt(spec, ['updateStrategy']) ?? {};
    if (!isObject(spec) || !isObject(strategy) || strategy.type === 'OnDelete') return;
    reportNoEffect(
      use,
      'while Kubernetes upgrades the pods. Set spec.updateStrategy.type to OnDelete.',
    );
  } else if (value.toLowerCase() === oldRollingName.toLowerCase()) {
    const message = `${quote(value)} is not a strategy in this release, so no pod is upgraded. Write ${quote(rollingUpgrade)}, which does the same.`;
    field.report('invalid-key-value', message, { repair: field.changeTo(rollingUpgrade) });
  } else {
    field.add(unknownChoice(field.path, value, upgradeStrategies, 'invalid-key-value'));
  }
}

function checkBatchSize(use: Use): void {
  const { value, field, object, context } = use;
  const strategy = annotationOf(object, strategyKey);
  if (!/^\+?\d+%?$/.test(value)) {
    const message = `${quote(value)} is not a number of pods, so the upgrade fails. Write a number such as "2", or a percentage such as "10%".`;
    field.report('invalid-key-value', message);
  } else if (strategy === undefined || isStrategy(strategy, 'OTA', context.target)) {
    // A misspelt or misplaced strategy has a finding of its own.
    const keys = Object.keys(mapAt(object, ['metadata', 'annotations']));
    if (strategy === undefined && /update.?strat/i.test(keys.join())) return;
    reportNoEffect(use, `unless ${strategyKey} is ${rollingUpgrade}. Set that, or remove this.`);
  } else if (Number.parseInt(value) === 0) {
    const message = `${quote(value)} is read as "10%". Write that, or "1" for one pod at a time.`;
    field.report('invalid-key-value', message);
  }
}
