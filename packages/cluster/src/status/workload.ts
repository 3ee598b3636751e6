import { wellKnownKeys } from '@yurt-toolkit/core/kinds';
import { hasCondition, isReady, type LiveObject, progressOf } from '@yurt-toolkit/core/live';
import { ownValue, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { Evidence } from './evidence.js';
import {
  progressing,
  ready,
  stuck,
  stuckForNow,
  type Verdict,
  type WorkloadHealth,
} from './health.js';
import { podFault } from './pod-faults.js';
import { currentPods, versionOf } from './versions.js';

export function describeWorkload(workload: LiveObject): WorkloadHealth {
  const progress = progressOf(workload);
  return {
    kind: workload.kind,
    name: workload.metadata.name,
    replicas: progress.wanted,
    readyReplicas: progress.ready,
    updatedReplicas: progress.updated,
    revision: ownValue(workload.metadata.labels, wellKnownKeys.revisionLabel),
    images: versionOf(workload).images,
    paused: isPaused(workload) || undefined,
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
    // A quota may have room once the old pods are gone.
    const verdict = failure.message.includes('exceeded quota') ? stuckForNow : stuck;
    return verdict(`Its pods cannot be created: ${failure.message}`);
  }

  const pods = (evidence.podsOf(workload) ?? []).filter((pod) => !pod.metadata.deletionTimestamp);
  const fault = faultAmong(pods, workload);
  if (fault) return fault;
  if (isPaused(workload)) return stuck('Its rollout is paused. Set "paused" to false to go on.');
  if (!observed) return progressing('Kubernetes has not acted on its latest spec yet.');

  const [warning] = [workload, ...pods.filter((pod) => !hasCondition(pod, 'Ready'))].flatMap(
    (object) => evidence.warningAbout(object) ?? [],
  );
  if (failure) return stuck(`Its rollout passed its deadline: ${warning ?? failure.message}`);
  return progressing(warning);
}

function isPaused(workload: LiveObject): boolean {
  return valueAt(workload, ['spec', 'paused']) === true;
}

/** The fault of an old pod passes when the rollout replaces that pod. */
function faultAmong(pods: readonly LiveObject[], workload: LiveObject): Verdict | undefined {
  const faults = currentPods(workload, pods).flatMap((pod) => podFault(pod) ?? []);
  const isOverdue = progressOf(workload).failure !== undefined;
  const worst = faults.find(({ mayPass }) => !mayPass) ?? faults[0];
  if (worst) return isOverdue ? { ...worst, mayPass: undefined } : worst;
  for (const pod of pods) {
    const fault = podFault(pod);
    if (fault === undefined) continue;
    if (!waitsForOldPods(workload)) return { ...fault, mayPass: isOverdue ? undefined : true };
    const { name, namespace = '' } = pod.metadata;
    const advice = `It is of an old revision, and a StatefulSet does not replace a pod that is not ready. Run "kubectl delete pod -n ${namespace} ${name}".`;
    const reason = `${(fault.reason ?? '').replace(/\.?$/, '.')} ${advice}`;
    return { ...fault, reason, cause: 'OldPodNotReady' };
  }
  return undefined;
}

function waitsForOldPods(workload: LiveObject): boolean {
  const { observed, exempt } = progressOf(workload);
  const isOrdered = textAt(workload, ['spec', 'podManagementPolicy']) === 'OrderedReady';
  return isOrdered && observed && exempt === 0;
}
