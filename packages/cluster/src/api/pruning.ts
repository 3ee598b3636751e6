import { type LiveObject, without } from '@yurt-toolkit/core/live';
import { isList, isObject, type Path, valueAt } from '@yurt-toolkit/core/model';

/** What a CRD's schema keeps of a value. `onDrop` is told of each field that it has no place for. */
export function pruned(
  value: unknown,
  schema: unknown,
  onDrop?: (path: Path) => void,
  path: Path = [],
): unknown {
  if (!isObject(schema)) return value;
  if (isList(value))
    return value.map((item, index) => pruned(item, schema.items, onDrop, [...path, index]));
  if (!isObject(value)) return value;
  const keepsUnknown = schema['x-kubernetes-preserve-unknown-fields'] === true;
  const isEmbedded = schema['x-kubernetes-embedded-resource'] === true;
  const kept = Object.entries(value).flatMap(([key, child]) => {
    if (isEmbedded && ['apiVersion', 'kind', 'metadata'].includes(key)) return [[key, child]];
    const known = valueAt(schema, ['properties', key]) ?? schema.additionalProperties;
    if (known || keepsUnknown) return [[key, pruned(child, known, onDrop, [...path, key])]];
    if (!isBlank(child)) onDrop?.([...path, key]);
    return [];
  });
  return Object.fromEntries(kept);
}

/** The fields that say something and that a CRD's schema has no place for, the status aside. */
export function prunedFields(object: LiveObject, schema: unknown): Path[] {
  const paths: Path[] = [];
  const content = without(object, ['apiVersion', 'kind', 'metadata', 'status']);
  pruned(content, schema ?? {}, (path) => paths.push(path));
  return paths;
}

/** Go writes its zero values for fields that nobody set. */
function isBlank(value: unknown): boolean {
  if (isList(value)) return value.length === 0;
  return isObject(value) ? Object.values(value).every(isBlank) : !value;
}
