import {
  type ApiResource,
  type ClusterClient,
  groupOf,
  type ObjectKey,
} from '@yurt-toolkit/cluster';
import { controllerOf, type LiveObject } from '@yurt-toolkit/core/live';
import type { Index } from '../../runtime/store.js';

/** The key of the object's controller, if that is of this namespaced kind in any version. */
export function controllerKey(object: LiveObject, owner: ApiResource): ObjectKey | undefined {
  const reference = controllerOf(object);
  if (reference?.kind !== owner.kind) return undefined;
  if (groupOf(reference.apiVersion) !== groupOf(owner.apiVersion)) return undefined;
  return { name: reference.name, namespace: object.metadata.namespace };
}

/** Looks objects up by the UID of their controller. */
export const byController: Index = (object) => {
  const uid = controllerOf(object)?.uid;
  return uid === undefined ? [] : [uid];
};

/** Asks the server, not a cache, whether an owner still exists and is not being deleted. */
export async function isStillThere(
  client: ClusterClient,
  resource: ApiResource,
  { metadata }: LiveObject,
): Promise<boolean> {
  const now = await client.get(resource, metadata);
  return now?.metadata.uid === metadata.uid && now.metadata.deletionTimestamp === undefined;
}
