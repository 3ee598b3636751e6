import type { LiveObject } from '@yurt-toolkit/core/live';
import { count } from '@yurt-toolkit/core/model';
import PQueue from 'p-queue';
import type { ClusterClient } from '../api/client.js';
import { type ApiResource, describeObject } from '../api/objects.js';
import { ClusterError, hasProblem, isGeneral } from '../errors/errors.js';
import { concurrency } from '../facts/live-objects.js';
import { listed, refusal } from './refusal.js';

const attempts = 8;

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
      await changeLatest(client, resource, object, change);
    } catch (error) {
      if (!(error instanceof ClusterError) || isGeneral(error)) throw error;
      refused.push(`${describeObject(object)}: ${error.message}`);
    }
  });
  try {
    await queue.addAll(tasks);
  } finally {
    queue.clear();
    await queue.onIdle();
  }
  if (refused.length > 0) {
    throw refusal(
      `The server refused to write ${count(refused.length, 'object')}:${listed(refused)}`,
    );
  }
}

async function changeLatest(
  client: ClusterClient,
  resource: ApiResource,
  first: LiveObject,
  change: (object: LiveObject) => Promise<unknown>,
): Promise<void> {
  let object: LiveObject | undefined = first;
  for (let attempt = 1; object?.metadata.uid === first.metadata.uid; attempt++) {
    try {
      await change(object);
      return;
    } catch (error) {
      if (attempt === attempts || !hasProblem(error, 'conflict', 'not-found')) throw error;
      object = await client.get(resource, first.metadata);
    }
  }
}
