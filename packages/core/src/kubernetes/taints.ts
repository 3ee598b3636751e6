import type { Taint, Toleration } from '@yurt-toolkit/schemas';
import { quote } from '../model/index.js';
import { checkEnumOrEmpty, checkRequiredChoice, checkUnique, choicesOf } from './field-checks.js';
import type { Field } from './field.js';
import { isLabelValue, isQualifiedName, qualifiedNameFault, spellingFault } from './names.js';

export function toleratesTaint(toleration: Toleration, taint: Taint): boolean {
  const { key, operator, value = '', effect } = toleration;
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  return (
    operator === 'Exists' || ((!operator || operator === 'Equal') && value === (taint.value ?? ''))
  );
}

/** Whether no pod with these tolerations is scheduled on a node with the taint. */
export function keepsOut(taint: Taint, tolerations: readonly Toleration[]): boolean {
  const repels = taint.effect === 'NoSchedule' || taint.effect === 'NoExecute';
  return repels && !tolerations.some((toleration) => toleratesTaint(toleration, taint));
}

export function formatTaint({ key = '', value, effect = '' }: Taint): string {
  return value ? `${key}=${value}:${effect}` : `${key}:${effect}`;
}

export function checkTolerations(
  tolerations: readonly Toleration[] | undefined,
  field: Field,
): void {
  tolerations?.forEach((toleration, index) => checkToleration(toleration, field.at(index)));
}

function checkToleration(toleration: Toleration, field: Field): void {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  checkKeyAndValue(toleration, field, 'invalid-toleration');
  if (operator === 'Exists') {
    if (value) {
      const message = 'The operator "Exists" matches any value. Remove "value", or use "Equal".';
      field.at('value').report('invalid-toleration', message);
    }
  } else if (checkEnumOrEmpty(operator, field.at('operator'), 'Toleration') && !key) {
    const message =
      'A toleration without a key must have the operator "Exists". Add the key of the taint, or set that operator to tolerate every taint.';
    field.at('operator').report('invalid-toleration', message);
  }
  const isKnownEffect = checkEnumOrEmpty(effect, field.at('effect'), 'Toleration');
  if (isKnownEffect && tolerationSeconds !== undefined && effect !== 'NoExecute') {
    const message =
      '"tolerationSeconds" only applies to the effect "NoExecute". Remove it, or set that effect.';
    field.at('tolerationSeconds').report('invalid-toleration', message);
  }
}

/** The checks that each of a Node's taints gets. */
export function checkTaints(taints: readonly Taint[] | undefined, field: Field): void {
  taints?.forEach((taint, index) => {
    const item = field.at(index);
    if (!taint.key) item.at('key').missing();
    checkKeyAndValue(taint, item, 'invalid-taint');
    checkRequiredChoice(taint.effect, item.at('effect'), choicesOf('Taint', 'effect'));
  });
}

/** A Node takes each key once for each effect. */
export function checkTaintsDiffer(taints: readonly Taint[] | undefined, field: Field): void {
  const seen = new Map<string, Field>();
  taints?.forEach(({ key, effect = '' }, index) => {
    if (!key || !choicesOf('Taint', 'effect').includes(effect)) return;
    checkUnique(`${key}:${effect}`, field.at(index), seen, 'taint', 'invalid-taint');
  });
}

function checkKeyAndValue(
  { key, value, operator }: Toleration,
  field: Field,
  rule: 'invalid-taint' | 'invalid-toleration',
): void {
  if (key && !isQualifiedName(key)) {
    field.at('key').report(rule, `The key ${quote(key)} ${qualifiedNameFault(key)}`);
  }
  if (value && operator !== 'Exists' && !isLabelValue(value)) {
    field.at('value').report(rule, `The value ${quote(value)} ${spellingFault(value, 'word')}`);
  }
}
