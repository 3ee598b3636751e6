import { hash } from 'node:crypto';
import { withoutManagedFields } from '@yurt-toolkit/cluster';
import { childShape, withValue } from '@yurt-toolkit/core/kubernetes';
import { lastAppliedKey, type LiveObject, without } from '@yurt-toolkit/core/live';
import {
  type Finding,
  isObject,
  isTooDeep,
  ownValue,
  pastNestingLimit,
} from '@yurt-toolkit/core/model';
import { decode } from '@yurt-toolkit/core/schema';
import {
  isClean,
  isRequired,
  type Kind,
  type KindDefinition,
  type ResourceOfKind,
  type Target,
} from '@yurt-toolkit/schemas';

/** A rollout changes many objects at once, and one pass should answer for them all. */
export const gatherMilliseconds = 100;

type Reading<K extends Kind> =
  | { readonly resource: ResourceOfKind<K>; readonly faults?: undefined }
  | { readonly resource?: undefined; readonly faults: readonly Finding[] };

/** Whether the server can be made to refuse unknown fields. We know every field of those that cannot. */
export function validatesFields({ kubernetes }: Target): boolean {
  return kubernetes >= 27;
}

/** A live object as the core takes it: with its types checked, no status and no defaults yet. */
export function readResource<K extends Kind>(
  live: LiveObject,
  definition: KindDefinition,
  target: Target,
): Reading<K> {
  const written = without(live, ['status']);
  if (isTooDeep(written)) {
    return { faults: [{ rule: 'out-of-range', path: ['spec'], message: pastNestingLimit }] };
  }
  const { value, fatal } = isClean(definition, written, target)
    ? { value: written, fatal: [] }
    : decode(written, definition.shape, target, definition);
  return fatal.length > 0 ? { faults: fatal } : { resource: value as ResourceOfKind<K> };
}

/**
 * Whether the spec lacks a field that its CRD requires, as when it was stored in another version
 * and is read with no conversion. Any write, even of its status, would erase what is stored.
 */
export function wasReadBackEmpty(
  { spec }: LiveObject,
  definition: KindDefinition,
  target: Target,
): boolean {
  const shape = childShape(definition.shape, 'spec');
  if (shape?.type !== 'object' || !isObject(spec)) return false;
  return [...shape.fields].some(([key, field]) => isRequired(field, target) && !(key in spec));
}

/** A cache's `trim` that drops the bulkiest metadata. What it leaves must not be sent back whole. */
export function withoutBookkeeping(object: LiveObject): LiveObject {
  const { annotations } = object.metadata;
  const isApplied = ownValue(annotations, lastAppliedKey) !== undefined;
  const path = ['metadata', 'annotations', lastAppliedKey];
  return withoutManagedFields(isApplied ? withValue(object, path, undefined) : object);
}

/** Changes whenever anything that a controller manages may have, and not with the status. */
export function fingerprintOf({ metadata }: LiveObject): string {
  const { uid, generation, labels, annotations, ownerReferences, deletionTimestamp } = metadata;
  const managed = [uid, generation, labels, annotations, ownerReferences, deletionTimestamp];
  return hash('sha256', JSON.stringify(managed), 'base64');
}
