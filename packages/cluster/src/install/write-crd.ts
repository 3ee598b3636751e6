import type { LiveObject } from '@yurt-toolkit/core/live';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { storageVersion } from '../api/crd-spec.js';
import { hasProblem } from '../errors/errors.js';
import { type Crd, fieldManager, upgradingAnnotation } from './crd.js';
import { refusal } from './refusal.js';

interface CrdWriteOptions {
  readonly dryRun?: boolean;
}

const attempts = 5;

export function createCrd(
  client: ClusterClient,
  crd: Crd,
  options: CrdWriteOptions = {},
): Promise<LiveObject> {
  return client.create(builtIn.crds, crd, { ...options, fieldManager });
}

async function readCrd(client: ClusterClient, { metadata }: Crd): Promise<LiveObject> {
  const live = await client.get(builtIn.crds, metadata);
  if (live) return live;
  throw refusal(`The CRD ${metadata.name} was deleted during the upgrade. Run this again.`);
}

/**
 * Replaces the spec, labels and annotations. An apply would leave behind whatever
 * Helm or another earlier writer owns, such as a conversion webhook.
 */
export async function replaceCrd(
  client: ClusterClient,
  crd: Crd,
  options: CrdWriteOptions = {},
): Promise<LiveObject> {
  for (let attempt = 1; ; attempt++) {
    const live = await readCrd(client, crd);
    const { labels, annotations } = crd.metadata;
    const next = { ...live, metadata: { ...live.metadata, labels, annotations }, spec: crd.spec };
    try {
      return await client.replace(builtIn.crds, next, { ...options, fieldManager });
    } catch (error) {
      // The server writes a CRD's status after each change.
      if (attempt === attempts || !hasProblem(error, 'conflict')) throw error;
    }
  }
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
