import { builtIn } from '@yurt-toolkit/cluster';
import { type LiveObject, stuckPods } from '@yurt-toolkit/core/live';
import { mapAt, quote } from '@yurt-toolkit/core/model';
import type { Task } from './attempts.js';
import { type Child, wholeObject } from './children.js';
import type { View } from './view.js';

/** Deletes the pods that keep a StatefulSet from its present revision, as after an undo. */
export function freeStuckPods(child: Child, owner: LiveObject, view: View): Task {
  const { client, events } = view.context;
  const { pool, progress } = child;
  const fingerprint = `${child.fingerprint} ${progress.ready} ${progress.updated}`;
  const run = async (): Promise<string | undefined> => {
    const statefulSet = wholeObject(child);
    const labels = Object.entries(mapAt(statefulSet, ['spec', 'selector', 'matchLabels']));
    const labelSelector = labels.map((pair) => pair.join('=')).join();
    const { namespace } = child.metadata;
    const pods = await client.list(builtIn.pods, { namespace, labelSelector });
    const { stuck, suspects } = stuckPods(statefulSet, pods);
    for (const { metadata } of stuck) {
      const preconditions = { uid: metadata.uid, resourceVersion: metadata.resourceVersion };
      if (!(await client.delete(builtIn.pods, metadata, { preconditions }))) continue;
      const message = `Deleted the pod ${quote(metadata.name)} of the pool ${quote(pool)}. It was not ready and ran an old revision, so Kubernetes would never have replaced it.`;
      events.record(owner, 'Normal', 'DeletedStuckPod', message);
    }
    return stuck.length === 0 && suspects.length > 0 ? undefined : fingerprint;
  };
  return { key: `${pool}/pods`, pool, action: 'update', fingerprint, run };
}
