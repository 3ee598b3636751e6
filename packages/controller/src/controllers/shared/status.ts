import { type ClusterClient, schemaOf, versionGuard } from '@yurt-toolkit/cluster';
import { fieldManager, type LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, isList, isObject, valueAt } from '@yurt-toolkit/core/model';
import type { StoredKind } from '../../runtime/crds.js';

/**
 * Sets these fields of the object's status, removes those given as `undefined` and keeps the rest.
 * Nothing is sent if nothing would change, and a `conflict` is thrown if `live` is out of date.
 * Gives the object as it now is: hand it to the cache's `written`.
 */
export async function writeStatus(
  client: ClusterClient,
  stored: StoredKind,
  live: LiveObject,
  fields: Readonly<Record<string, unknown>>,
): Promise<LiveObject> {
  const old = isObject(live.status) ? live.status : {};
  const schema = valueAt(schemaOf(stored.crd, stored.definition.version), ['properties', 'status']);
  const status = pruned({ ...old, ...fields }, schema);
  if (deepEqual(status, old)) return live;
  const patch = [versionGuard(live), { op: 'add', path: '/status', value: status }];
  const options = { type: 'json', subresource: 'status', fieldManager } as const;
  return client.patch(stored.definition, live.metadata, patch, options);
}

/** What the installed CRD keeps of a value. A field that it drops would be written for ever. */
export function pruned(value: unknown, schema: unknown): unknown {
  if (!isObject(schema) || schema['x-kubernetes-preserve-unknown-fields'] === true) return value;
  if (isList(value)) return value.map((item) => pruned(item, schema.items));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => {
      const below = valueAt(schema, ['properties', key]) ?? schema.additionalProperties;
      return below === undefined ? [] : [[key, pruned(item, below)]];
    }),
  );
}
