import type { LiveObject } from '@yurt-toolkit/core/live';
import { Refusal } from '@yurt-toolkit/core/model';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient, WriteOptions } from '../api/client.js';
import { storageVersion } from '../api/crd-spec.js';
import { type Crd, fieldManager, upgradingAnnotation } from './crd.js';

/**
 * Replaces the spec, labels and annotations. An apply would leave behind whatever
 * Helm or another earlier writer owns, such as a conversion webhook.
 */
export async function replaceCrd(
  client: ClusterClient,
  crd: Crd,
  options: WriteOptions = {},
): Promise<LiveObject> {
  const { name, labels, annotations } = crd.metadata;
  const replace = (live: LiveObject): Promise<LiveObject> => {
    const next = { ...live, metadata: { ...live.metadata, labels, annotations }, spec: crd.spec };
    return client.replace(builtIn.crds, next, { ...options, fieldManager });
  };
  const first = await client.get(builtIn.crds, { name });
  // The server writes a CRD's status after each change.
  const written = first && (await client.withLatest(builtIn.crds, first, replace));
  if (written) return written;
  throw new Refusal(`The CRD ${name} was deleted during the upgrade. Run this again.`);
}

/** Records on the CRD where its backup is or, with `null`, that no upgrade is under way. */
export async function noteBackup(
  client: ClusterClient,
  { metadata }: Crd,
  file: string | null,
): Promise<void> {
  const patch = { metadata: { annotations: { [upgradingAnnotation]: file } } };
  await client.patch(builtIn.crds, metadata, patch, { fieldManager });
}

export async function trimStoredVersions(client: ClusterClient, crd: Crd): Promise<void> {
  const patch = { status: { storedVersions: [storageVersion(crd)] } };
  await client.patch(builtIn.crds, crd.metadata, patch, { subresource: 'status', fieldManager });
}
