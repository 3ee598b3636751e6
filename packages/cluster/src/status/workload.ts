import { wellKnownKeys } from '@yurt-toolkit/core/kinds';
import { matchesSelector } from '@yurt-toolkit/core/kubernetes';
import {
  conditionsOf,
  hasCondition,
  listAt,
  type LiveObject,
  numberAt,
  textAt,
} from '@yurt-toolkit/core/live';
import { ownValue, quote, valueAt } from '@yurt-toolkit/core/model';
import type { LabelSelector } from '@yurt-toolkit/schemas';
import type { Evidence } from './evidence.js';
import { progressing, ready, stuck, type Verdict, type WorkloadHealth } from './health.js';

const ordinaryWaits = ['ContainerCreating', 'PodInitializing'];

export function describeWorkload(workload: LiveObject): WorkloadHealth {
  return {
    kind: workload.kind,
    name: workload.metadata.name,
    replicas: numberAt(workload, ['spec', 'replicas']) ?? 1,
    readyReplicas: numberAt(workload, ['status', 'readyReplicas']) ?? 0,
    updatedReplicas: numberAt(workload, ['status', 'updatedReplicas']) ?? 0,
    revision: ownValue(workload.metadata.labels, wellKnownKeys.revisionLabel),
  };
}

/** Whether the object's controller has reported on its present spec. */
export function isObserved(object: LiveObject): boolean {
  const observed = numberAt(object, ['status', 'observedGeneration']) ?? 0;
  return observed >= (object.metadata.generation ?? 0);
}

/** Judges a Deployment or a StatefulSet. */
export function judgeWorkload(workload: LiveObject, evidence: Evidence): Verdict {
  if (workload.metadata.deletionTimestamp) return progressing('It is being deleted.');
  if (isObserved(workload) && isRolledOut(workload)) return ready;
  const conditions = conditionsOf(workload);
  const refusal = conditions.find(
    ({ type, status }) => type === 'ReplicaFailure' && status === 'True',
  );
  if (refusal) return stuck(`Its pods cannot be created: ${refusal.message}`);

  // The server has validated a workload's selector.
  const selector = valueAt(workload, ['spec', 'selector']) as LabelSelector;
  const pods = evidence
    .podsBeside(workload)
    .filter(
      ({ metadata }) =>
        !metadata.deletionTimestamp && matchesSelector(selector, metadata.labels ?? {}),
    );
  const [fault] = pods.flatMap((pod) => podFault(pod) ?? []);
  if (fault !== undefined) return stuck(fault);
  if (valueAt(workload, ['spec', 'paused']) === true) {
    return stuck('Its rollout is paused. Set "paused" to false to go on.');
  }
  if (!isObserved(workload)) return progressing('Kubernetes has not acted on its latest spec yet.');

  const [warning] = [workload, ...pods.filter((pod) => !hasCondition(pod, 'Ready'))].flatMap(
    (object) => evidence.warningAbout(object) ?? [],
  );
  const overdue = conditions.find(({ reason }) => reason === 'ProgressDeadlineExceeded');
  if (overdue) return stuck(`Its rollout passed its deadline: ${warning ?? overdue.message}`);
  return progressing(warning);
}

function isRolledOut(workload: LiveObject): boolean {
  const { replicas, readyReplicas, updatedReplicas } = describeWorkload(workload);
  const strategy = valueAt(workload, ['spec', 'updateStrategy']);
  // These strategies leave pods on their old revision on purpose.
  const spared =
    textAt(strategy, ['type']) === 'OnDelete'
      ? replicas
      : (numberAt(strategy, ['rollingUpdate', 'partition']) ?? 0);
  const existing = numberAt(workload, ['status', 'replicas']) ?? 0;
  return existing <= replicas && readyReplicas >= replicas && updatedReplicas >= replicas - spared;
}

function podFault(pod: LiveObject): string | undefined {
  const name = `Pod ${quote(pod.metadata.name)}`;
  const unscheduled = conditionsOf(pod).find(
    ({ type, status }) => type === 'PodScheduled' && status === 'False',
  );
  if (unscheduled) {
    return `${name} cannot be scheduled: ${unscheduled.message || unscheduled.reason}`;
  }
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((list) =>
    listAt(pod, ['status', list]),
  );
  for (const container of containers) {
    const reason = textAt(container, ['state', 'waiting', 'reason']);
    if (reason === undefined || ordinaryWaits.includes(reason)) continue;
    const message = textAt(container, ['state', 'waiting', 'message']);
    const subject = `${name}, container ${quote(textAt(container, ['name']) ?? '')}`;
    return `${subject}: ${reason}${message ? `: ${message}` : ''}`;
  }
  return undefined;
}
