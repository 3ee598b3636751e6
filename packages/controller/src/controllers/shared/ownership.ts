import {
  type ApiResource,
  type ClusterClient,
  groupOf,
  type LiveObject,
  type ObjectKey,
  type OwnerReference,
} from '@yurt-toolkit/cluster';
import type { Index } from '../../runtime/store.js';

/** The name under which the controllers own fields. Clusters store it, so it never changes. */
export const fieldManager = 'yurt-toolkit-controller';

export function ownerReferenceTo({ apiVersion, kind, metadata }: LiveObject): OwnerReference {
  const { name, uid } = metadata;
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

export function controllerOf({ metadata }: LiveObject): OwnerReference | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller);
}

/** The key of the object's controller, if that is of this kind in any version. */
export function controllerKey(object: LiveObject, owner: ApiResource): ObjectKey | undefined {
  const reference = controllerOf(object);
  if (reference?.kind !== owner.kind) return undefined;
  if (groupOf(reference.apiVersion) !== groupOf(owner.apiVersion)) return undefined;
  return {
    name: reference.name,
    ...(owner.namespaced && { namespace: object.metadata.namespace }),
  };
}

/** Looks objects up by the UID of their controller. */
export const byController: Index = (object) => {
  const uid = controllerOf(object)?.uid;
  return uid === undefined ? [] : [uid];
};

/** The object's owner references with `owner` as its controller, in the owner's API version. */
export function referencesWith(object: LiveObject, owner: LiveObject): OwnerReference[] {
  const others = object.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid);
  return [ownerReferenceTo(owner), ...(others ?? [])];
}

/** Asks the server, not a cache, whether an owner still exists and is not being deleted. */
export async function isStillThere(
  client: ClusterClient,
  resource: ApiResource,
  { metadata }: LiveObject,
): Promise<boolean> {
  const now = await client.get(resource, metadata);
  return now?.metadata.uid === metadata.uid && now.metadata.deletionTimestamp === undefined;
}
