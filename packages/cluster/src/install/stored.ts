import type { LiveObject } from '@yurt-toolkit/core/live';
import type { ClusterClient } from '../api/client.js';
import { resourceOf, servedVersions, storageVersion, usesWebhook } from '../api/crd-spec.js';
import { ignoring } from '../errors/errors.js';
import { isMigrating, leftoverVersions } from './crd.js';

/** A CRD's objects, each in a version that shows all of it, as far as served versions allow. */
export async function readStored(
  client: ClusterClient,
  crd: LiveObject,
): Promise<readonly LiveObject[]> {
  const storage = storageVersion(crd);
  const served = servedVersions(crd);
  const stored = [storage, ...leftoverVersions(crd)].filter((name) => served.includes(name));
  const [first, ...others] = stored.length > 0 ? stored : served;
  if (first === undefined) return [];
  const list = (version: string): Promise<LiveObject[]> => client.list(resourceOf(crd, version));
  // While the webhook is down, only the version that every object is stored in can be listed.
  const firstReadable = async (
    version: string,
    [next, ...rest]: string[],
  ): Promise<LiveObject[]> => {
    if (next === undefined) return list(version);
    return (await list(version).catch(ignoring('conversion-webhook'))) ?? firstReadable(next, rest);
  };
  if (usesWebhook(crd)) return firstReadable(first, others);

  // With no webhook, any version but the one that an object is stored in shows only a part of it.
  const fullest = new Map((await list(first)).map((object) => [object.metadata.uid, object]));
  for (const version of others) {
    for (const object of await list(version)) {
      const rival = fullest.get(object.metadata.uid);
      if (rival && showsMore(object, rival)) fullest.set(object.metadata.uid, object);
    }
  }
  return [...fullest.values()];
}

function showsMore(object: LiveObject, rival: LiveObject): boolean {
  const size = ({ spec, status }: LiveObject): number => JSON.stringify([spec, status]).length;
  const isSameState = object.metadata.resourceVersion === rival.metadata.resourceVersion;
  return isSameState && size(object) > size(rival);
}

/** The objects that were just read, with the earlier copy of each that now reads back pruned. */
export function withEarlierCopies(
  read: readonly LiveObject[],
  earlier: readonly LiveObject[],
  crd: LiveObject,
): LiveObject[] {
  const copies = new Map(earlier.map((object) => [object.metadata.uid, object]));
  const { apiVersion } = resourceOf(crd);
  return read.map((object) => {
    const copy = copies.get(object.metadata.uid);
    const isRelabelled = object.apiVersion === apiVersion && copy?.apiVersion !== apiVersion;
    return copy && isRelabelled && awaitsContent(object, copy) ? copy : object;
  });
}

/** Once the mark is gone, a new generation means that it was converted or replaced whole. */
export function awaitsContent(live: LiveObject, copy: LiveObject): boolean {
  return isMigrating(live) || live.metadata.generation === copy.metadata.generation;
}
