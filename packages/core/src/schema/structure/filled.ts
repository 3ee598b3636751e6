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
  const hasWebhook =
    definition.kind === 'PlatformAdmin'
      ? hasTrait(target, 'platformAdminHasWebhook')
      : defaultedKinds.has(definition.kind);
  const takesZero = shape.type === 'string' ? !shape.enum : filledBesidesStrings.has(key);
  return hasWebhook && takesZero && !walk.path.includes('legacy');
}

/** A v1alpha1 set that is converted back during admission has `replicas` in each pool by then. */
export function isRestoredByConversion(key: string, { target, path, frames }: Walk): boolean {
  if (key !== 'replicas' || path[1] !== 'topology') return false;
  const isChanged = frames[1]?.value.revisionHistoryLimit === undefined;
  return (
    hasTrait(target, 'convertsAlphaSets') &&
    (isChanged || hasTrait(target, 'unsetPoolReplicasAreZero'))
  );
}
