import { listAt, ownValue, textAt } from '../model/index.js';
import { controllerOf } from './ownership.js';
import { hasCondition, type LiveObject } from './object.js';
import { type Progress, progressOf } from './readiness.js';
import { firstOrdinalOf } from './workload.js';

const hashLabel = 'controller-revision-hash';
const startingReasons = ['ContainerCreating', 'PodInitializing'];

/** Whether a StatefulSet has a pod that is not ready, and one that is due for replacement. */
export function mayHaveStuckPods(progress: Progress): boolean {
  const { observed, existing, ready, updated, exempt } = progress;
  return observed && ready < existing && updated < existing - exempt;
}

/**
 * Kubernetes replaces no pod of a StatefulSet while one is not ready, not even that one. These are the
 * pods of older revisions that hold it up, and that only a deletion moves on. `suspects` may yet
 * become ready: they run the revision that last worked, and no container of theirs has failed.
 */
export function stuckPods(
  statefulSet: LiveObject,
  pods: readonly LiveObject[],
): { stuck: LiveObject[]; suspects: LiveObject[] } {
  const progress = progressOf(statefulSet);
  const revisionOf = (pod: LiveObject): string | undefined =>
    ownValue(pod.metadata.labels, hashLabel);
  const isAt =
    (field: string) =>
    (pod: LiveObject): boolean =>
      revisionOf(pod) === textAt(statefulSet, ['status', field]);
  const firstReplaced = firstOrdinalOf(statefulSet) + progress.exempt;
  const unready = pods.filter(
    (pod) => controllerOf(pod)?.uid === statefulSet.metadata.uid && !hasCondition(pod, 'Ready'),
  );
  const old = unready.filter(
    (pod) =>
      progress.observed &&
      !isAt('updateRevision')(pod) &&
      pod.metadata.deletionTimestamp === undefined &&
      Number(/\d+$/.exec(pod.metadata.name)?.[0]) >= firstReplaced,
  );
  const abandoned = old.filter((pod) => !isAt('currentRevision')(pod));
  if (abandoned.length > 0) return { stuck: abandoned, suspects: [] };
  // One at a time, and none while the new revision has yet to prove better.
  if (old.length < unready.length) return { stuck: [], suspects: [] };
  return { stuck: old.filter(hasFailedContainer).slice(-1), suspects: old };
}

function hasFailedContainer(pod: LiveObject): boolean {
  return ['initContainerStatuses', 'containerStatuses']
    .flatMap((list) => listAt(pod, ['status', list]))
    .map((status) => textAt(status, ['state', 'waiting', 'reason']))
    .some((reason) => reason !== undefined && !startingReasons.includes(reason));
}
