import { hasTrait, type Target } from '@yurt-toolkit/schemas';
import { deepEqual, joinWords, type Path, quote, valueAt } from '../../model/index.js';
import { convert } from '../convert.js';
import { applyDefaults } from '../defaults.js';
import { specOf } from '../shared/checks.js';
import type { Rule, RuleContext } from '../shared/rule.js';
import { hasHostNetworkAnnotation, leaderSpec } from './conversion.js';
import type { NodePool } from './defaults.js';
import { hostNetworkField, hostNetworkSource, poolTypes } from './rules.js';

const newest = 'apps.openyurt.io/v1beta2';

export const checkPoolUpdate: Rule<NodePool> = (pool, context) => {
  const { previous, target, report } = context;
  if (previous === undefined) return;
  const checkFixed = (path: Path, now: string | boolean, before: string | boolean): void => {
    if (now === before) return;
    const message = `This pool's ${String(path.at(-1))} is ${quote(before)}, and cannot be changed. Keep it, or create a new pool and move the nodes there.`;
    report({ rule: 'immutable-field', path, message });
  };

  const type = typeOf(pool, target);
  const isRefusedAnyway = hasTrait(target, 'poolTypeEnforced') && !poolTypes.includes(type);
  if (!isRefusedAnyway) checkFixed(['spec', 'type'], type, typeOf(previous, target));
  if (hasTrait(target, 'poolHasHostNetwork')) {
    const source = hostNetworkSource(pool, target);
    checkFixed(
      source ?? hostNetworkField,
      source !== undefined,
      wasOnHostNetwork(previous, target),
    );
  }
  if (pool.apiVersion === newest) {
    const before = convert(previous, newest).spec?.interConnectivity ?? false;
    checkFixed(['spec', 'interConnectivity'], pool.spec?.interConnectivity ?? false, before);
  } else if (hasTrait(target, 'poolConversionResetsLeaders')) {
    checkWriteThroughOlderVersion(previous, context);
  }
  if (hasTrait(target, 'poolDefaultedOnlyOnCreate')) checkOmittedDefaults(pool, context);
};

function typeOf(pool: NodePool, target: Target): string {
  return applyDefaults(pool, target).spec?.type ?? '';
}

/** The stored pool was converted to be shown in this version, which may have moved the setting. */
function wasOnHostNetwork(previous: NodePool, target: Target): boolean {
  if (previous.apiVersion === 'apps.openyurt.io/v1alpha1') {
    return hasHostNetworkAnnotation(previous);
  }
  return (
    valueAt(previous, hostNetworkField) === true ||
    hostNetworkSource(previous, target) !== undefined
  );
}

function checkWriteThroughOlderVersion(previous: NodePool, { target, report }: RuleContext): void {
  const stored = applyDefaults(convert(previous, newest), target);
  const next = `Write the pool as ${newest}.`;
  if (stored.spec?.interConnectivity) {
    const message = `The stored pool has interConnectivity, which cannot be changed, and a write in this version would turn it off. ${next}`;
    report({ rule: 'immutable-field', path: ['apiVersion'], message });
    return;
  }
  const reset = applyDefaults({ ...stored, spec: {} }, target);
  const lost = leaderSpec.filter((field) => {
    const value = valueAt(stored, ['spec', field]);
    return Boolean(value) && !deepEqual(value, valueAt(reset, ['spec', field]));
  });
  if (lost.length === 0) return;
  const message = `A write in this version resets the stored pool's ${joinWords(lost, 'and')}. ${next}`;
  report({ rule: 'lost-in-conversion', path: ['apiVersion'], message });
}

function checkOmittedDefaults(pool: NodePool, context: RuleContext): void {
  const fields = pool.apiVersion === newest ? ['type', 'leaderElectionStrategy'] : ['type'];
  for (const field of fields.filter((name) => !valueAt(pool, ['spec', name]))) {
    const message = `OpenYurt ${context.target.openyurt} fills in ${quote(field)} only on creation, and refuses a replacement that lacks it. State it.`;
    specOf(context).at(field).report('default-only-on-create', message);
  }
}
