// What a pool runs, against what it should.
import { wellKnownKeys, type Workload } from '@yurt-toolkit/core/kinds';
import {
  type Condition,
  conditionsOf,
  isBehind,
  isObserved,
  type LiveObject,
  progressOf,
} from '@yurt-toolkit/core/live';
import { deepEqual, groupBy, listAt, ownValue, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { PoolHealth, RunningVersion, Version } from './health.js';

/** Of a pod, or of a workload's template. Init containers come last. */
export function versionOf(object: LiveObject | Workload): Version {
  const pod = valueAt(object, ['spec', 'template']) ?? object;
  const images = ['containers', 'initContainers']
    .flatMap((list) => listAt(pod, ['spec', list]))
    .flatMap((container) => textAt(container, ['image']) ?? []);
  return { images, revision: textAt(pod, ['metadata', 'labels', wellKnownKeys.revisionLabel]) };
}

/** The pods that come from the workload's present template. Their images cannot tell: admission may edit those. */
export function currentPods(workload: LiveObject, pods: readonly LiveObject[]): LiveObject[] {
  const { observed, updated } = progressOf(workload);
  if (!observed) return [];
  if (workload.kind === 'StatefulSet') {
    const hash = textAt(workload, ['status', 'updateRevision']);
    return pods.filter((pod) => labelOf(pod, 'controller-revision-hash') === hash);
  }
  if (updated === 0) return [];
  const { revision } = versionOf(workload);
  const candidates = pods.filter(
    (pod) =>
      !pod.metadata.deletionTimestamp && labelOf(pod, wellKnownKeys.revisionLabel) === revision,
  );
  const ageOf = ({ metadata }: LiveObject): string => metadata.creationTimestamp ?? '';
  const newest = candidates.toSorted((a, b) => ageOf(a).localeCompare(ageOf(b))).at(-1);
  const hash = newest && labelOf(newest, 'pod-template-hash');
  return candidates.filter((pod) => labelOf(pod, 'pod-template-hash') === hash);
}

/** The condition that says why some stage of the resource's plan has not passed. */
export function unfinishedRollout(owner: LiveObject): Condition | undefined {
  return conditionsOf(owner).find(({ type, status }) => type === 'RolledOut' && status === 'False');
}

export interface Subjects {
  readonly owner: LiveObject;
  readonly workload: LiveObject;
  readonly rendered: Workload | undefined;
  readonly pods: readonly LiveObject[] | undefined;
  readonly isEdited: boolean;
}

export function compareVersions({
  owner,
  workload,
  rendered,
  pods,
  isEdited,
}: Subjects): Pick<PoolHealth, 'running' | 'wanted' | 'behind'> {
  const written = versionOf(workload);
  const latest = textAt(owner, ['status', 'currentRevision']);
  // A pool that its plan holds back runs what it should, and the spec may well be a bad one.
  const isHeld =
    isObserved(owner) && isBehind(workload, latest) && unfinishedRollout(owner) !== undefined;
  const isPending = !isHeld && (!isObserved(owner) || isBehind(workload, latest));
  // Otherwise only admission can have made it differ from its render, and that is meant.
  const mayDiffer = rendered !== undefined && !isHeld && (isPending || isEdited);
  const wanted = {
    images: mayDiffer ? versionOf(rendered).images : written.images,
    revision: isObserved(owner) && isPending ? latest : written.revision,
  };

  const started = pods?.filter((pod) => textAt(pod, ['status', 'phase']) === 'Running');
  const current = new Set(currentPods(workload, pods ?? []));
  const hasOldPod = started?.some(
    (pod) => !current.has(pod) && !deepEqual(versionOf(pod), written),
  );
  const isOther = hasOldPod === true || !deepEqual(wanted.images, written.images);
  return { running: started && countVersions(started), wanted, behind: isOther || undefined };
}

function countVersions(pods: readonly LiveObject[]): RunningVersion[] {
  const groups = groupBy(pods.map(versionOf), (version) => [JSON.stringify(version)]);
  return Array.from(groups.values(), (alike) => ({ ...alike[0], pods: alike.length }));
}

function labelOf({ metadata }: LiveObject, key: string): string | undefined {
  return ownValue(metadata.labels, key);
}
