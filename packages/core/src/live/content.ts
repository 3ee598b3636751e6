import { isObject } from '../model/index.js';
import { fieldsOf } from './object.js';

export const lastAppliedKey = 'kubectl.kubernetes.io/last-applied-configuration';

export const serverMetadata = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'managedFields',
  'selfLink',
];

/** What an author can say about an object: all but its status and the server's bookkeeping. */
export function contentOf(object: object): { metadata: Record<string, unknown> } {
  const fields = fieldsOf(object);
  const metadata = without(fieldsOf(fields.metadata), serverMetadata);
  if (isObject(metadata.annotations)) {
    const annotations = without(metadata.annotations, [lastAppliedKey]);
    metadata.annotations = annotations;
    if (Object.keys(annotations).length === 0) delete metadata.annotations;
  }
  return { ...without(fields, ['status']), metadata };
}

export function without<T>(
  map: Readonly<Record<string, T>> | undefined,
  keys: readonly string[],
): Record<string, T> {
  return Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => !keys.includes(key)));
}
