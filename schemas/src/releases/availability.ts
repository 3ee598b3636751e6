import type { Field } from '../shape.js';
import {
  type KubernetesMinor,
  type Range,
  type Release,
  releaseOf,
  releases,
  type Runtime,
  type Target,
} from './versions.js';

/** `embedded` is no release, and so lies in no range. */
export function inRange(runtime: Runtime, { since, until }: Range<Release>): boolean {
  if (runtime === 'embedded') return false;
  const position = releases.indexOf(releaseOf(runtime));
  return (
    (since === undefined || releases.indexOf(since) <= position) &&
    (until === undefined || position <= releases.indexOf(until))
  );
}

export function releasesIn(range: Range<Release>): Release[] {
  return releases.filter((release) => inRange(release, range));
}

function includesMinor(range: Range<KubernetesMinor> | undefined, minor: KubernetesMinor): boolean {
  return (
    range === undefined || ((range.since ?? minor) <= minor && minor <= (range.until ?? minor))
  );
}

/** `embedded` has the fields of every release. */
export function hasField(field: Field, { openyurt, kubernetes }: Target): boolean {
  if (!includesMinor(field.kubernetes, kubernetes)) return false;
  if (openyurt === 'embedded') return true;
  return !field.embeddedOnly && (field.releases === undefined || inRange(openyurt, field.releases));
}

/** `embedded` requires only what every release requires. */
export function isRequired(field: Field, target: Target): boolean {
  if (!field.required || !hasField(field, target)) return false;
  if (field.required !== true) return inRange(target.openyurt, field.required);
  return includesMinor(field.requiredByKubernetes, target.kubernetes);
}
