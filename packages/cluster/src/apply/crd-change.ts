import { count, deepEqual, formatPath, quote } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import {
  resourceOf,
  schemaOf,
  servedBy,
  servesApiVersion,
  storageVersion,
  usesWebhook,
  versionsOf,
} from '../api/crd-spec.js';
import { groupOf, isOpenYurtGroup, withoutManagedFields } from '../api/objects.js';
import { prunedFields } from '../api/pruning.js';

/** Says in a sentence what writing `next` over the `live` CRD would do to its objects, if any harm. */
export async function harmOfCrdChange(
  client: ClusterClient,
  live: unknown,
  next: unknown,
): Promise<string | undefined> {
  if (deepEqual(versionsOf(live), versionsOf(next))) return undefined;
  const [stored, nextStored] = [storageVersion(live), storageVersion(next)];
  const { apiVersion } = resourceOf(live);
  const resource = servesApiVersion(live, apiVersion) ? resourceOf(live) : servedBy(live)[0];
  if (resource === undefined) return undefined;
  const items = await client.list(resource, { trim: withoutManagedFields });

  // A webhook carries fields from one version to another. Without one, the server only prunes.
  const versions = usesWebhook(next) ? [stored] : [stored, nextStored];
  const schemas = versions.flatMap((name) => schemaOf(next, name) ?? []);
  const losses = items.flatMap((object) => {
    const [path] = schemas.flatMap((schema) => prunedFields(object, schema));
    return path ? [`${formatPath(path)} of ${quote(object.metadata.name)}`] : [];
  });
  const [example] = losses;
  if (example !== undefined) {
    return `This CRD would make ${count(losses.length, `stored ${resource.kind}`)} lose data, such as ${example}.`;
  }
  const mayOwn = items.length > 0 && isOpenYurtGroup(groupOf(apiVersion));
  if (mayOwn && !servesApiVersion(next, apiVersion)) {
    return `This CRD stops serving ${stored}, so what its stored objects own would never be deleted with them.`;
  }
  return undefined;
}
