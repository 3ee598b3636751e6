// The embedded controller does this itself. Under OpenYurt's manager, nobody else would.
import { type LiveObject, mayHaveStuckPods, progressOf, stuckPods } from '@yurt-toolkit/core/live';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { pause } from '../connection/backoff.js';
import { wellKnownKeys } from '@yurt-toolkit/core/kinds';
import type { RolloutState } from './state.js';

const intervalMilliseconds = 500;
const patienceMilliseconds = 60_000;

/** The StatefulSets that will not follow an edit by themselves, since a pod of theirs is not ready. */
function blockedStatefulSets({ target, workloads }: RolloutState): LiveObject[] {
  if (target.openyurt === 'embedded') return [];
  return workloads.filter((workload) => {
    const { ready, existing } = progressOf(workload);
    return workload.kind === 'StatefulSet' && ready < existing;
  });
}

/**
 * Waits until the manager has changed each blocked StatefulSet, and deletes the pods that then hold it up.
 * Gives those that were still unchanged when the patience ran out.
 */
export async function freeStatefulSets(
  client: ClusterClient,
  state: RolloutState,
  onDeleted: (pod: LiveObject) => void,
): Promise<LiveObject[]> {
  const blocked = blockedStatefulSets(state);
  const due = new Map(blocked.map((statefulSet) => [statefulSet.metadata.uid, statefulSet]));
  const { namespace } = state.object.metadata;
  const scope = { namespace, labelSelector: wellKnownKeys.poolLabel };
  const end = Date.now() + patienceMilliseconds;
  while (due.size > 0 && Date.now() < end) {
    await pause(intervalMilliseconds);
    const changed = (await client.list(builtIn.statefulSets, scope)).filter((now) => {
      const before = due.get(now.metadata.uid)?.metadata.generation ?? Infinity;
      return (now.metadata.generation ?? 0) > before && progressOf(now).observed;
    });
    const pods = changed.length > 0 ? await client.list(builtIn.pods, scope) : [];
    for (const statefulSet of changed) {
      due.delete(statefulSet.metadata.uid);
      if (!mayHaveStuckPods(progressOf(statefulSet))) continue;
      for (const pod of stuckPods(statefulSet, pods).stuck) {
        const preconditions = { uid: pod.metadata.uid };
        if (await client.delete(builtIn.pods, pod.metadata, { preconditions })) onDeleted(pod);
      }
    }
  }
  return [...due.values()];
}
