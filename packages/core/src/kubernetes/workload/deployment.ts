import type { DeploymentSpec, DeploymentStrategy, IntOrString } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkEnumOrEmpty, checkRange } from '../field-checks.js';
import type { Field } from '../field.js';
import type { PodAdditions } from '../pod/context.js';

const defaultProgressDeadline = 600;

export const deploymentAdditions: PodAdditions = { claims: [], labelKeys: ['pod-template-hash'] };

export function checkDeploymentSpec(spec: DeploymentSpec, field: Field): void {
  const { minReadySeconds = 0, progressDeadlineSeconds: deadline } = spec;
  if (spec.strategy !== undefined) checkStrategy(spec.strategy, field.at('strategy'));
  checkRange(spec.revisionHistoryLimit, field.at('revisionHistoryLimit'), 0);
  checkRange(minReadySeconds, field.at('minReadySeconds'), 0);
  const isInRange = checkRange(deadline, field.at('progressDeadlineSeconds'), 0);
  if (isInRange && (deadline ?? defaultProgressDeadline) <= minReadySeconds) {
    const message = `A rollout would time out after ${deadline ?? defaultProgressDeadline} seconds, before a pod has been ready for ${minReadySeconds}. Set "progressDeadlineSeconds" higher than "minReadySeconds".`;
    field
      .at(deadline === undefined ? 'minReadySeconds' : 'progressDeadlineSeconds')
      .report('invalid-strategy', message);
  }
}

function checkStrategy({ type, rollingUpdate }: DeploymentStrategy, strategy: Field): void {
  checkEnumOrEmpty(type, strategy.at('type'), 'DeploymentStrategy');
  if (rollingUpdate === undefined) return;
  const field = strategy.at('rollingUpdate');
  if (type === 'Recreate') {
    const message =
      'The type "Recreate" takes no "rollingUpdate". Remove it, or use the type "RollingUpdate".';
    field.report('invalid-strategy', message);
    return;
  }
  const surge = checkPodCount(rollingUpdate.maxSurge, field.at('maxSurge'));
  const unavailable = checkPodCount(rollingUpdate.maxUnavailable, field.at('maxUnavailable'));
  if (surge === 0 && unavailable === 0) {
    const message =
      'With "maxSurge" and "maxUnavailable" both 0, no pod could ever be replaced. Raise one of them.';
    field.at('maxUnavailable').report('invalid-strategy', message);
  } else if (typeof rollingUpdate.maxUnavailable === 'string' && (unavailable ?? 0) > 100) {
    const message = 'No more than all pods can be unavailable. Use "100%" or less.';
    field.at('maxUnavailable').report('invalid-strategy', message);
  }
}

/** Checks a number or percentage of pods, and returns its figure. */
function checkPodCount(value: IntOrString | undefined, field: Field): number | undefined {
  if (typeof value !== 'string') return checkRange(value, field, 0) ? value : undefined;
  if (/^\d+%$/.test(value)) return Number(value.slice(0, -1));
  if (/^\d{1,9}$/.test(value)) {
    const message = `In quotes, ${quote(value)} must be a percentage. Remove the quotes for a number of pods.`;
    field.report('invalid-strategy', message, { repair: field.changeTo(Number(value)) });
  } else {
    const message = `${quote(value)} is not a number of pods. Use a whole number, or a percentage such as "25%".`;
    field.report('invalid-strategy', message);
  }
  return undefined;
}
