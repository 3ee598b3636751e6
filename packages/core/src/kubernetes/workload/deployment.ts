import type { DeploymentSpec, DeploymentStrategy, IntOrString } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { choicesOf } from '../choices.js';
import { checkChoice, checkRange } from '../fields.js';
import type { PodAdditions } from '../pod/context.js';
import type { Site } from '../site.js';

const defaultProgressDeadline = 600;

export const deploymentAdditions: PodAdditions = { claims: [], labelKeys: ['pod-template-hash'] };

export function checkDeploymentSpec(spec: DeploymentSpec, site: Site): void {
  const { minReadySeconds = 0, progressDeadlineSeconds: deadline } = spec;
  if (spec.strategy !== undefined) checkStrategy(spec.strategy, site.at('strategy'));
  checkRange(spec.revisionHistoryLimit, site.at('revisionHistoryLimit'), 0);
  checkRange(minReadySeconds, site.at('minReadySeconds'), 0);
  const isInRange = checkRange(deadline, site.at('progressDeadlineSeconds'), 0);
  if (isInRange && (deadline ?? defaultProgressDeadline) <= minReadySeconds) {
    const message = `A rollout would time out after ${deadline ?? defaultProgressDeadline} seconds, before a pod has been ready for ${minReadySeconds}. Set "progressDeadlineSeconds" higher than "minReadySeconds".`;
    site
      .at(deadline === undefined ? 'minReadySeconds' : 'progressDeadlineSeconds')
      .report('invalid-strategy', message);
  }
}

function checkStrategy({ type, rollingUpdate }: DeploymentStrategy, strategy: Site): void {
  if (type) checkChoice(type, strategy.at('type'), choicesOf('DeploymentStrategy', 'type'));
  if (rollingUpdate === undefined) return;
  const site = strategy.at('rollingUpdate');
  if (type === 'Recreate') {
    site.report(
      'invalid-strategy',
      'The type "Recreate" takes no "rollingUpdate". Remove it, or use the type "RollingUpdate".',
    );
    return;
  }
  const surge = checkPodCount(rollingUpdate.maxSurge, site.at('maxSurge'));
  const unavailable = checkPodCount(rollingUpdate.maxUnavailable, site.at('maxUnavailable'));
  if (surge === 0 && unavailable === 0) {
    const message =
      'With "maxSurge" and "maxUnavailable" both 0, no pod could ever be replaced. Raise one of them.';
    site.at('maxUnavailable').report('invalid-strategy', message);
  } else if (typeof rollingUpdate.maxUnavailable === 'string' && (unavailable ?? 0) > 100) {
    const message = 'No more than all pods can be unavailable. Use "100%" or less.';
    site.at('maxUnavailable').report('invalid-strategy', message);
  }
}

/** Checks a number or percentage of pods, and returns its figure. */
function checkPodCount(value: IntOrString | undefined, site: Site): number | undefined {
  if (typeof value !== 'string') return checkRange(value, site, 0) ? value : undefined;
  if (/^\d+%$/.test(value)) return Number(value.slice(0, -1));
  if (/^\d{1,9}$/.test(value)) {
    const message = `In quotes, ${quote(value)} must be a percentage. Remove the quotes for a number of pods.`;
    site.report('invalid-strategy', message, { repair: site.changeTo(Number(value)) });
  } else {
    site.report(
      'invalid-strategy',
      `${quote(value)} is not a number of pods. Use a whole number, or a percentage such as "25%".`,
    );
  }
  return undefined;
}
