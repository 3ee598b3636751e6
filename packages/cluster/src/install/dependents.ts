import type { LiveObject, OwnerReference } from '@yurt-toolkit/core/live';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { resourceOf, servesApiVersion } from '../api/crd-spec.js';
import { type ApiResource, groupOf, isOpenYurtGroup } from '../api/objects.js';
import { ignoring } from '../errors/errors.js';
import { type Crd, fieldManager, hidesContent } from './crd.js';
import { changeEach } from './each.js';

/** What OpenYurt's controllers and ours create for a kind that has more than one version. */
const ownedBuiltIns = [
  builtIn.deployments,
  builtIn.statefulSets,
  builtIn.controllerRevisions,
  builtIn.services,
  builtIn.configMaps,
];
const ownedCrds = ['yurtappsets.apps.openyurt.io', 'nodebuckets.apps.openyurt.io'];

export interface Dependents {
  readonly resource: ApiResource;
  /** Metadata only. */
  readonly objects: readonly LiveObject[];
}

/** The objects that an OpenYurt resource owns. */
export async function listDependents(client: ClusterClient): Promise<Dependents[]> {
  const crds = await Promise.all(ownedCrds.map((name) => client.get(builtIn.crds, { name })));
  const writable = crds.flatMap((crd) => (crd && !hidesContent(crd) ? [resourceOf(crd)] : []));
  const resources = [...ownedBuiltIns, ...writable];
  return Promise.all(
    resources.map(async (resource) => ({ resource, objects: await listOwned(client, resource) })),
  );
}

async function listOwned(client: ClusterClient, resource: ApiResource): Promise<LiveObject[]> {
  const isOpenYurt = ({ apiVersion }: OwnerReference): boolean =>
    isOpenYurtGroup(groupOf(apiVersion));
  // Such a kind cannot be written either, and its own upgrade may be what repairs that.
  const unlistable = ignoring('conversion-webhook', 'not-served');
  const all = await client.list(resource, { metadataOnly: true }).catch(unlistable);
  return all?.filter(({ metadata }) => metadata.ownerReferences?.some(isOpenYurt)) ?? [];
}

/** Those that name their owner in a version that `crd` does not serve, and so are never collected. */
export function strandedBy(crd: Crd, dependents: readonly Dependents[]): Dependents[] {
  const isAffected = ({ metadata }: LiveObject): boolean =>
    (metadata.ownerReferences ?? []).some((reference) => isStranded(reference, crd));
  return dependents
    .map(({ resource, objects }) => ({ resource, objects: objects.filter(isAffected) }))
    .filter(({ objects }) => objects.length > 0);
}

/** Makes their references name the storage version of `crd`. */
export async function repoint(
  client: ClusterClient,
  crd: Crd,
  stranded: readonly Dependents[],
): Promise<void> {
  const { apiVersion } = resourceOf(crd);
  for (const { resource, objects } of stranded) {
    await changeEach(client, resource, objects, (object) => {
      const ownerReferences = object.metadata.ownerReferences?.map((reference) =>
        isStranded(reference, crd) ? { ...reference, apiVersion } : reference,
      );
      return client.amend(resource, object, { metadata: { ownerReferences } }, { fieldManager });
    });
  }
}

function isStranded({ apiVersion, kind }: OwnerReference, crd: Crd): boolean {
  const owner = resourceOf(crd);
  const isOfCrd = kind === owner.kind && groupOf(apiVersion) === groupOf(owner.apiVersion);
  return isOfCrd && !servesApiVersion(crd, apiVersion);
}
