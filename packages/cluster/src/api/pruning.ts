import type { LiveObject } from '@yurt-toolkit/core/live';
import { isList, isObject, type Path, valueAt } from '@yurt-toolkit/core/model';

/** The fields that say something and that a CRD's schema has no place for, the status aside. */
export function prunedFields(object: LiveObject, schema: unknown): Path[] {
  const content = { ...object, apiVersion: null, kind: null, metadata: null, status: null };
  return prunedPaths(content, schema, []);
}

function prunedPaths(value: unknown, schema: unknown, path: Path): Path[] {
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
