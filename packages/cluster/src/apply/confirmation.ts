// How `--allow-removal` speaks to our controller: through the annotation that GitOps users write.
import { confirmationKey, wordsFor } from '@yurt-toolkit/core/live';
import { ownValue } from '@yurt-toolkit/core/model';
import { findDefinition, type Resource } from '@yurt-toolkit/schemas';
import type { ClusterClient } from '../api/client.js';

/** Not the manager of `apply`, whose next run would remove it. Flux evicts any named `kubectl*`. */
export const confirmationManager = 'yurt-toolkit-removal';

const signature = ' # kubectl yurt apply, ';

/** Half of what all annotations of an object may take. Names hold even if the controller restarts. */
const longestList = 128 * 1024;

/** The time makes each value new, since the controller takes a value only once for a pool. */
export function confirmRemoval(
  client: ClusterClient,
  owner: Resource,
  names: readonly string[],
): Promise<void> {
  const list = wordsFor(names, longestList).join(',');
  return annotate(client, owner, list + signature + new Date().toISOString());
}

/** Takes back what an earlier run confirmed. A confirmation that the user wrote stays. */
export async function withdrawConfirmation(client: ClusterClient, owner: Resource): Promise<void> {
  const value = ownValue(owner.metadata.annotations, confirmationKey);
  if (value?.includes(signature)) await annotate(client, owner, null);
}

async function annotate(
  client: ClusterClient,
  { apiVersion, kind, metadata }: Resource,
  value: string | null,
): Promise<void> {
  const definition = findDefinition(apiVersion, kind);
  const patch = { metadata: { annotations: { [confirmationKey]: value } } };
  if (definition) {
    await client.patch(definition, metadata, patch, { fieldManager: confirmationManager });
  }
}
