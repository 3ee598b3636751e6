import {
  count,
  deepEqual,
  formatPath,
  isList,
  isObject,
  type Path,
  quote,
  valueAt,
} from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import { servedBy } from '../api/crds.js';
import { listAt, textAt } from '../api/read.js';
import { withoutManagedFields } from '../facts/facts.js';

/** Says in a sentence what writing `next` over the `live` CRD would do to its objects, if any harm. */
export async function harmOfCrdChange(
  client: ClusterClient,
  live: unknown,
  next: unknown,
): Promise<string | undefined> {
  if (deepEqual(versionsOf(live), versionsOf(next))) return undefined;
  const group = textAt(live, ['spec', 'group']) ?? '';
  const [stored, nextStored] = [storageVersion(live), storageVersion(next)];
  const isStored = ({ apiVersion }: { apiVersion: string }): boolean =>
    apiVersion === `${group}/${stored}`;
  const resource = servedBy(live).find(isStored) ?? servedBy(live)[0];
  if (resource === undefined) return undefined;
  const { items } = await client.list(resource, { trim: withoutManagedFields });

  // A webhook carries fields from one version to another. Without one, the server only prunes.
  const isConverted = textAt(next, ['spec', 'conversion', 'strategy']) === 'Webhook';
  const schemas = (isConverted ? [stored] : [stored, nextStored]).map((name) =>
    schemaOf(next, name),
  );
  const losses = items.flatMap((object) => {
    const content = { ...object, apiVersion: null, kind: null, metadata: null, status: null };
    const [path] = schemas.flatMap((schema) => (schema ? prunedPaths(content, schema, []) : []));
    return path ? [`${formatPath(path)} of ${quote(object.metadata.name)}`] : [];
  });
  const [example] = losses;
  if (example !== undefined) {
    return `This CRD would make ${count(losses.length, `stored ${resource.kind}`)} lose data, such as ${example}.`;
  }
  if (items.length > 0 && group.endsWith('.openyurt.io') && !servedBy(next).some(isStored)) {
    return `This CRD stops serving ${stored}, so what its stored objects own would never be deleted with them.`;
  }
  return undefined;
}

export function versionsOf(crd: unknown): readonly unknown[] {
  return listAt(crd, ['spec', 'versions']);
}

export function storageVersion(crd: unknown): string {
  const stored = versionsOf(crd).find((version) => valueAt(version, ['storage']) === true);
  return textAt(stored, ['name']) ?? '';
}

export function schemaOf(crd: unknown, name: string): unknown {
  const version = versionsOf(crd).find((candidate) => textAt(candidate, ['name']) === name);
  return valueAt(version, ['schema', 'openAPIV3Schema']);
}

/** The fields that say something and that a structural schema has no place for. */
export function prunedPaths(value: unknown, schema: unknown, path: Path): Path[] {
  if (isList(value)) {
    const items = valueAt(schema, ['items']);
    return items ? value.flatMap((item, index) => prunedPaths(item, items, [...path, index])) : [];
  }
  if (!isObject(value)) return [];
  const keepsUnknown = valueAt(schema, ['x-kubernetes-preserve-unknown-fields']) === true;
  const isEmbedded = valueAt(schema, ['x-kubernetes-embedded-resource']) === true;
  return Object.entries(value).flatMap(([key, child]) => {
    if (isEmbedded && ['apiVersion', 'kind', 'metadata'].includes(key)) return [];
    const known = valueAt(schema, ['properties', key]) ?? valueAt(schema, ['additionalProperties']);
    if (isObject(known)) return prunedPaths(child, known, [...path, key]);
    return known === true || keepsUnknown || isBlank(child) ? [] : [[...path, key]];
  });
}

/** Go writes its zero values for fields that nobody set. */
function isBlank(value: unknown): boolean {
  if (isList(value)) return value.length === 0;
  return isObject(value) ? Object.values(value).every(isBlank) : !value;
}
