import { isObject } from '@yurt-toolkit/core/model';

export const lastAppliedKey = 'kubectl.kubernetes.io/last-applied-configuration';

const serverMetadata = new Set([
  'creationTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
]);

/** What an author can say about an object: all but its status and the server's bookkeeping. */
export function contentOf(object: object): { metadata: Record<string, unknown> } {
  const { metadata } = object as Record<string, unknown>;
  const own = without(metadata, (key) => serverMetadata.has(key));
  if (isObject(own.annotations)) {
    const annotations = without(own.annotations, (key) => key === lastAppliedKey);
    own.annotations = annotations;
    if (Object.keys(annotations).length === 0) delete own.annotations;
  }
  return { ...without(object, (key) => key === 'status'), metadata: own };
}

function without(object: unknown, isLeftOut: (key: string) => boolean): Record<string, unknown> {
  const entries = isObject(object) ? Object.entries(object) : [];
  return Object.fromEntries(entries.filter(([key]) => !isLeftOut(key)));
}
