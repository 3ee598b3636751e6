import { wellKnownKeys } from '../kinds/index.js';
import { numberAt, ownValue, textAt } from '../model/index.js';
import { spentConfirmationKey } from './confirmation.js';
import type { LiveObject } from './object.js';
import { type Progress, progressOf } from './readiness.js';
import { deletesClaims } from './removal.js';
import { markOf } from './rollout/stored.js';
import type { Mark } from './rollout/types.js';

const { poolLabel, poolAnnotation } = wellKnownKeys;

/** All that a plan needs of a live workload. It has no spec, so thousands can stay in memory. */
export interface PoolWorkload extends LiveObject {
  readonly pool: string;
  readonly progress: Progress;
  /** A StatefulSet's pods, and so their claims, are numbered from here. */
  readonly firstOrdinal: number;
  readonly deletesClaims: { readonly whenDeleted: boolean; readonly whenScaled: boolean };
  readonly spentConfirmation: string | undefined;
  readonly mark?: Mark | undefined;
}

/** Undefined for a workload that belongs to no pool. */
export function summarize(workload: LiveObject): PoolWorkload | undefined {
  const pool = poolOfWorkload(workload);
  if (pool === undefined) return undefined;
  const { name, namespace, uid, resourceVersion, ownerReferences } = workload.metadata;
  const { labels, annotations, creationTimestamp, deletionTimestamp } = workload.metadata;
  const identity = { name, namespace, uid, resourceVersion, ownerReferences };
  return {
    apiVersion: workload.apiVersion,
    kind: workload.kind,
    metadata: { labels, creationTimestamp, deletionTimestamp, ...identity },
    pool,
    progress: progressOf(workload),
    firstOrdinal: firstOrdinalOf(workload),
    deletesClaims: {
      whenDeleted: deletesClaims(workload, 'whenDeleted'),
      whenScaled: deletesClaims(workload, 'whenScaled'),
    },
    spentConfirmation: ownValue(annotations, spentConfirmationKey),
    mark: markOf(workload),
  };
}

export const firstOrdinalPath = ['spec', 'ordinals', 'start'];

export function firstOrdinalOf(workload: unknown): number {
  return numberAt(workload, firstOrdinalPath) ?? 0;
}

/** Whether it has not been brought to this revision of its resource. */
export function isBehind({ metadata }: LiveObject, revision: string | undefined): boolean {
  return ownValue(metadata.labels, wellKnownKeys.revisionLabel) !== revision;
}

/** The selector comes first, because nobody can edit it. */
export function poolOfWorkload(workload: LiveObject): string | undefined {
  return (
    textAt(workload, ['spec', 'selector', 'matchLabels', poolLabel]) ??
    ownValue(workload.metadata.labels, poolLabel) ??
    ownValue(workload.metadata.annotations, poolAnnotation)
  );
}

/** The one that should stay comes first: the oldest has the volumes and the longest-serving pods. */
export function oldestFirst<W extends PoolWorkload>(
  workloads: readonly W[],
  wantedKind: string | undefined,
): W[] {
  const rank = ({ kind, metadata }: W): string => {
    const demerits = [kind !== wantedKind, metadata.deletionTimestamp !== undefined].map(Number);
    return [...demerits, metadata.creationTimestamp, metadata.name].join();
  };
  return workloads.toSorted((left, right) => (rank(left) < rank(right) ? -1 : 1));
}
