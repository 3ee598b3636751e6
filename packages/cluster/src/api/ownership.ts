import { type LiveObject, type ManagedFieldsEntry, unite } from '@yurt-toolkit/core/live';
import type { ClusterClient, WriteOptions } from './client.js';
import type { ApiResource } from './objects.js';

export interface TakeoverOptions extends WriteOptions {
  readonly fieldManager: string;
  /** Picks the managers whose fields change hands. Entries for a subresource are never offered. */
  readonly from: (entry: ManagedFieldsEntry) => boolean;
}

/**
 * Makes `fieldManager` the applier of other managers' fields, so that its next apply meets no
 * conflict with them and removes those that it leaves out. No value changes, and nothing is sent
 * if there is nothing to take. Fails with a `conflict` if the object has changed since `live`.
 */
export async function takeOverFields(
  client: ClusterClient,
  resource: ApiResource,
  live: LiveObject,
  options: TakeoverOptions,
): Promise<LiveObject> {
  const { fieldManager, from } = options;
  const entries = live.metadata.managedFields ?? [];
  const isOurs = (entry: ManagedFieldsEntry): boolean =>
    entry.manager === fieldManager && entry.operation === 'Apply';
  const main = entries.filter((entry) => !entry.subresource);
  const theirs = main.filter((entry) => !isOurs(entry) && from(entry));
  const merged = [...main.filter(isOurs), ...theirs];
  const [first] = merged;
  if (first === undefined || theirs.length === 0) return live;

  // An entry holds the fields of one API version, and only the server can convert them.
  const alike = merged.filter((entry) => entry.apiVersion === first.apiVersion);
  const fieldsV1 = alike.map((entry) => entry.fieldsV1 ?? {}).reduce(unite);
  const managedFields = [
    { ...first, manager: fieldManager, operation: 'Apply', fieldsV1 },
    ...entries.filter((entry) => !merged.includes(entry)),
  ];
  return client.amend(resource, live, { metadata: { managedFields } }, options);
}
