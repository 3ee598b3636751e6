import { type Field, hasTrait } from '@yurt-toolkit/schemas';
import type { Walk } from './walk.js';

const defaultedKinds = new Set([
  ...['NodePool', 'YurtAppSet', 'UnitedDeployment', 'YurtAppDaemon', 'YurtAppOverrider'],
  'Gateway',
]);

/** Go writes other absent objects and numbers as null, or the webhook refuses them empty. */
const filledBesidesStrings = new Set(['tweaks', 'Replicas']);

/**
 * OpenYurt's mutating webhooks write a resource back as Go encodes it, before the server checks
 * what the CRD requires. So an absent field that gets a zero value there is not refused.
 */
export function isFilledByWebhook(key: string, { shape }: Field, walk: Walk): boolean {
  const { definition, target } = walk;
  if (definition === undefined || !hasTrait(target, 'webhooksFillRequiredFields')) return false;
  if (isConverted(walk) && !isConvertedBack(walk)) return false;
  const hasWebhook =
    definition.kind === 'PlatformAdmin'
      ? hasTrait(target, 'platformAdminHasWebhook')
      : defaultedKinds.has(definition.kind);
  const takesZero = shape.type === 'string' ? !shape.enum : filledBesidesStrings.has(key);
  return hasWebhook && takesZero && !walk.path.includes('legacy');
}

/** A v1alpha1 set that is converted back during admission has `replicas` in each pool by then. */
export function isRestoredByConversion(key: string, walk: Walk): boolean {
  const isOfPool = key === 'replicas' && walk.path[1] === 'topology';
  return isOfPool && isConverted(walk) && isConvertedBack(walk);
}

function isConverted({ definition, target }: Walk): boolean {
  const isAlphaSet = definition?.kind === 'YurtAppSet' && definition.apiVersion.endsWith('alpha1');
  return isAlphaSet && hasTrait(target, 'convertsAlphaSets');
}

/** A converted set that the webhook leaves unchanged is checked as it was written. */
function isConvertedBack({ frames, target }: Walk): boolean {
  const getsDefault = frames[1]?.value.revisionHistoryLimit === undefined;
  return getsDefault || hasTrait(target, 'unsetPoolReplicasAreZero');
}
