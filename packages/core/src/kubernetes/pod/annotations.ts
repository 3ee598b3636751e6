import type { Toleration } from '@yurt-toolkit/schemas';
import { isList, isObject, quote } from '../../model/index.js';
import { largestInt32 } from '../field-checks.js';
import type { StringMap } from '../metadata.js';
import { Field } from '../field.js';
import { checkTolerations } from '../taints.js';
import type { PodContext } from './context.js';
import { checkProfileAnnotation } from './profiles.js';

/** The annotations of a pod whose values the API server reads. */
export function checkPodAnnotations(
  annotations: StringMap | undefined,
  map: Field,
  pod: PodContext,
): void {
  for (const [key, value] of Object.entries(annotations ?? {})) {
    const field = map.at(key);
    if (key === 'controller.kubernetes.io/pod-deletion-cost') checkDeletionCost(value, field);
    else if (key === 'scheduler.alpha.kubernetes.io/tolerations') checkOldTolerations(value, field);
    else if (key === 'kubernetes.io/config.mirror' && !pod.spec.nodeName) {
      const message =
        'The kubelet puts this annotation on the mirror of a static pod, and it needs "nodeName". Remove it.';
      field.report('invalid-annotation', message, { anchor: 'key' });
    } else checkProfileAnnotation(key, value, field, pod);
  }
}

function checkDeletionCost(value: string, field: Field): void {
  const cost = /^(0|[1-9]\d*|-\d+)$/.test(value) ? Number(value) : NaN;
  if ((cost >= -largestInt32 - 1 && cost <= largestInt32) || !field.has('deletionCostIsChecked')) {
    return;
  }
  const message = `${quote(value)} is not a deletion cost. Use a 32-bit whole number, with no "+" or leading zero.`;
  field.report('invalid-annotation', message);
}

function checkOldTolerations(value: string, field: Field): void {
  if (value === '' || areValidTolerations(value)) return;
  const message =
    'This annotation must hold a JSON list of valid tolerations, and no longer has any effect. Move them to "tolerations" in the spec.';
  field.report('invalid-annotation', message);
}

function areValidTolerations(json: string): boolean {
  let tolerations: unknown;
  try {
    tolerations = JSON.parse(json) ?? [];
  } catch {
    return false;
  }
  if (!isList(tolerations) || !tolerations.every(isToleration)) return false;
  const field = Field.of([], () => undefined);
  return field.passes(() => checkTolerations(tolerations, field));
}

function isToleration(value: unknown): value is Toleration {
  const texts = ['key', 'operator', 'value', 'effect'];
  return isObject(value) && texts.every((field) => typeof (value[field] ?? '') === 'string');
}
