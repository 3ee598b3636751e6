import type { LiveObject } from '@yurt-toolkit/core/live';

export { contentOf, lastAppliedKey, without } from '@yurt-toolkit/core/live';

export function withoutManagedFields(object: LiveObject): LiveObject {
  const metadata = { ...object.metadata };
  delete metadata.managedFields;
  return { ...object, metadata };
}
