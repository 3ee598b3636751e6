import type { ClusterClient } from '../api/client.js';
import type { ApiResource, Manifest } from '../api/objects.js';
import { ClusterError, isGeneral } from '../errors/errors.js';
import { isMalformed } from '../errors/refuser.js';

const standIn = 'default';

/**
 * For an object whose namespace is yet to be made: a dry run in one that exists. Only the faults
 * of the object itself carry over from there. Any other refusal leaves it `unjudged`.
 */
export async function tryInStandIn(
  client: ClusterClient,
  resource: ApiResource,
  object: Manifest,
  fieldValidation: 'Strict' | 'Ignore',
): Promise<ClusterError | 'sound' | 'unjudged'> {
  const moved = { ...object, metadata: { ...object.metadata, namespace: standIn } };
  try {
    await client.create(resource, moved, { dryRun: true, fieldValidation });
    return 'sound';
  } catch (error) {
    if (!(error instanceof ClusterError)) throw error;
    if (error.problem === 'already-exists') return 'sound';
    return isMalformed(error) || (isGeneral(error) && error.problem !== 'server')
      ? error
      : 'unjudged';
  }
}
