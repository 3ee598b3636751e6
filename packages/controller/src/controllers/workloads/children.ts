import { createHash } from 'node:crypto';
import {
  type ApiResource,
  builtIn,
  conditionsOf,
  type LiveObject,
  numberAt,
  textAt,
} from '@yurt-toolkit/cluster';
import { wellKnownKeys } from '@yurt-toolkit/core/kinds';
import { ownValue } from '@yurt-toolkit/core/model';

const { poolLabel, poolAnnotation } = wellKnownKeys;

/** A workload that belongs to a pool, as it is cached. */
export interface Child extends LiveObject {
  readonly pool: string;
  readonly progress: Progress;
  /** Changes whenever anything that a controller manages may have, and not with the status. */
  readonly stamp: string;
  /** The whole object. As JSON it takes a fraction of the memory, and it is seldom needed. */
  readonly json: string;
}

export interface Progress {
  readonly wanted: number;
  readonly existing: number;
  readonly ready: number;
  readonly updated: number;
  /** Whether the counts are for the present spec. */
  readonly observed: boolean;
  readonly available: string;
}

export function resourceFor(kind: string | undefined): ApiResource {
  return kind === 'StatefulSet' ? builtIn.statefulSets : builtIn.deployments;
}

export function isChild(cached: LiveObject): cached is Child {
  return 'stamp' in cached;
}

export function wholeObject({ json }: Child): LiveObject {
  return JSON.parse(json) as LiveObject;
}

/** Of a workload that has no pool, only enough is kept to know that its name is taken. */
export function trimWorkload(workload: LiveObject): LiveObject {
  const { apiVersion, kind } = workload;
  const { name, namespace, uid, resourceVersion, ownerReferences } = workload.metadata;
  const identity = { name, namespace, uid, resourceVersion, ownerReferences };
  const pool = poolOf(workload);
  if (pool === undefined) return { apiVersion, kind, metadata: identity };
  const { labels, creationTimestamp, deletionTimestamp } = workload.metadata;
  const child: Child = {
    apiVersion,
    kind,
    metadata: { ...identity, labels, creationTimestamp, deletionTimestamp },
    pool,
    progress: progressOf(workload),
    stamp: stampOf(workload),
    json: JSON.stringify(workload),
  };
  return child;
}

export function stampOf({ metadata }: LiveObject): string {
  const { uid, generation, labels, annotations, ownerReferences, deletionTimestamp } = metadata;
  const managed = [uid, generation, labels, annotations, ownerReferences, deletionTimestamp];
  return createHash('sha256').update(JSON.stringify(managed)).digest('base64');
}

/** The selector comes first, because nobody can edit it. */
function poolOf(workload: LiveObject): string | undefined {
  return (
    textAt(workload, ['spec', 'selector', 'matchLabels', poolLabel]) ??
    ownValue(workload.metadata.labels, poolLabel) ??
    ownValue(workload.metadata.annotations, poolAnnotation)
  );
}

function progressOf(workload: LiveObject): Progress {
  const counted = (field: string): number | undefined => numberAt(workload, ['status', field]);
  const { generation = 0 } = workload.metadata;
  const wanted = numberAt(workload, ['spec', 'replicas']) ?? 1;
  const ready = counted('readyReplicas') ?? 0;
  // A StatefulSet has no conditions, and before Kubernetes 1.22 no count of available pods.
  const hasEnough = (counted('availableReplicas') ?? ready) >= wanted;
  const otherwise = workload.kind === 'StatefulSet' && hasEnough ? 'True' : 'False';
  return {
    wanted,
    existing: counted('replicas') ?? 0,
    ready,
    updated: counted('updatedReplicas') ?? 0,
    observed: (counted('observedGeneration') ?? generation) >= generation,
    available: conditionsOf(workload).find(({ type }) => type === 'Available')?.status ?? otherwise,
  };
}
