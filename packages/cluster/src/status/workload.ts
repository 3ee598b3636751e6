import { wellKnownKeys } from '@yurt-toolkit/core/kinds';
import { matchesSelector } from '@yurt-toolkit/core/kubernetes';
import {
  conditionsOf,
  hasCondition,
  isReady,
  type LiveObject,
  progressOf,
} from '@yurt-toolkit/core/live';
import { listAt, ownValue, quote, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { LabelSelector } from '@yurt-toolkit/schemas';
import type { Evidence } from './evidence.js';
import { progressing, ready, stuck, type Verdict, type WorkloadHealth } from './health.js';

const ordinaryWaits = ['ContainerCreating', 'PodInitializing'];

export function describeWorkload(workload: LiveObject): WorkloadHealth {
  const progress = progressOf(workload);
  return {
    kind: workload.kind,
    name: workload.metadata.name,
    replicas: progress.wanted,
    readyReplicas: progress.ready,
    updatedReplicas: progress.updated,
    revision: ownValue(workload.metadata.labels, wellKnownKeys.revisionLabel),
  };
}

/** Judges a Deployment or a StatefulSet. */
export function judgeWorkload(workload: LiveObject, evidence: Evidence): Verdict {
  if (workload.metadata.deletionTimestamp) return progressing('It is being deleted.');
  if (evidence.isOutdated(workload)) return progressing('The controller has not updated it yet.');
  const progress = progressOf(workload);
  if (isReady(progress)) return ready;
  const { failure, observed } = progress;
  if (failure?.cause === 'pods-refused') {
    return stuck(`Its pods cannot be created: ${failure.message}`);
  }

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
  if (!observed) return progressing('Kubernetes has not acted on its latest spec yet.');

  const [warning] = [workload, ...pods.filter((pod) => !hasCondition(pod, 'Ready'))].flatMap(
    (object) => evidence.warningAbout(object) ?? [],
  );
  if (failure) return stuck(`Its rollout passed its deadline: ${warning ?? failure.message}`);
  return progressing(warning);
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
