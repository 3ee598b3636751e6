import type { LiveObject } from '@yurt-toolkit/core/live';
import { count, Refusal, titleOf } from '@yurt-toolkit/core/model';
import PQueue from 'p-queue';
import type { ClusterClient } from '../api/client.js';
import type { ApiResource } from '../api/objects.js';
import { ClusterError, isGeneral } from '../errors/errors.js';
import { listed } from '../errors/wording.js';
import { concurrency } from '../facts/live-objects.js';

/**
 * Changes each object, reading it again whenever someone else was quicker. One that the server
 * refuses does not hold up the others: they all fail together at the end.
 */
export async function changeEach(
  client: ClusterClient,
  resource: ApiResource,
  objects: readonly LiveObject[],
  change: (object: LiveObject) => Promise<unknown>,
): Promise<void> {
  const refused: string[] = [];
  const queue = new PQueue({ concurrency });
  const tasks = objects.map((object) => async () => {
    try {
      await client.withLatest(resource, object, change);
    } catch (error) {
      if (!(error instanceof ClusterError) || isGeneral(error)) throw error;
      refused.push(`${titleOf(object)}: ${error.message}`);
    }
  });
  try {
    await queue.addAll(tasks);
  } finally {
    queue.clear();
    await queue.onIdle();
  }
  if (refused.length > 0) {
    throw new Refusal(
      `The server refused to write ${count(refused.length, 'object')}:${listed(refused)}`,
    );
  }
}
