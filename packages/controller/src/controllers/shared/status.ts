import { type ClusterClient, pruned, schemaOf } from '@yurt-toolkit/cluster';
import { fieldManager, fieldsOf, type LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, valueAt } from '@yurt-toolkit/core/model';
import type { Cache } from '../../runtime/cache.js';
import type { StoredKind } from '../../runtime/crds.js';

/** A kind whose CRD is there, with its objects. */
export interface Watched extends StoredKind {
  readonly cache: Cache;
}

/**
 * Sets these fields of the object's status, removes those given as `undefined` and keeps the rest.
 * Nothing is sent if nothing would change, and a `conflict` is thrown if `live` is out of date.
 * Gives the object as it now is.
 */
export async function writeStatus(
  client: ClusterClient,
  { crd, definition, cache }: Watched,
  live: LiveObject,
  fields: Readonly<Record<string, unknown>>,
): Promise<LiveObject> {
  const old = fieldsOf(live.status);
  // A field that the installed CRD drops would be written for ever.
  const schema = valueAt(schemaOf(crd, definition.version), ['properties', 'status']);
  const status = pruned({ ...old, ...fields }, schema);
  if (deepEqual(status, old)) return live;
  const patch = [{ op: 'add', path: '/status', value: status }];
  const now = await client.amend(definition, live, patch, { subresource: 'status', fieldManager });
  cache.written(now);
  return now;
}
