import { wellKnownKeys, type Workload } from '../kinds/index.js';
import { storedSpec, withValue } from '../kubernetes/index.js';
import { deepEqual, memoize, valueAt } from '../model/index.js';
import type { LiveObject } from './object.js';

/** What writing one workload over another does. It is the first of these that applies. */
export type WorkloadChange = 'restart' | 'scale' | 'update' | 'none';

/** A render, or what the server has stored. */
type AnyWorkload = Workload | LiveObject;

export const revisionPath = ['metadata', 'labels', wellKnownKeys.revisionLabel];
export const podRevisionPath = ['spec', 'template', ...revisionPath];

/** One update compares the same few workloads several times. */
const storedSpecOf = memoize(({ kind, spec = {} }: AnyWorkload) => storedSpec({ kind, spec }));

/**
 * The one place that decides a restart. It compares what the server would store, so a default
 * that is spelled out changes nothing, and neither does a new revision label.
 */
export function changeOf(from: AnyWorkload, to: AnyWorkload): WorkloadChange {
  if (deepEqual(from, to)) return 'none';
  const [old, next] = [from, to].map(withoutRevision) as [AnyWorkload, AnyWorkload];
  const isAsWritten = from.kind === to.kind && deepEqual(old.spec, next.spec);
  const [oldSpec, nextSpec] = (isAsWritten ? [] : [from, to]).map((workload) =>
    withValue(storedSpecOf(workload), ['template', ...revisionPath], ''),
  );
  const differs = (field: string): boolean =>
    !deepEqual(valueAt(oldSpec, [field]), valueAt(nextSpec, [field]));
  if (from.kind !== to.kind || differs('template')) return 'restart';
  if (differs('replicas')) return 'scale';
  return deepEqual([oldSpec, tagsOf(old)], [nextSpec, tagsOf(next)]) ? 'none' : 'update';
}

export function sameSpec(left: LiveObject, right: LiveObject): boolean {
  return deepEqual(storedSpecOf(left), storedSpecOf(right));
}

export function sameMetadata(left: LiveObject, right: LiveObject): boolean {
  const ownersOf = ({ metadata }: LiveObject): unknown =>
    Object.fromEntries((metadata.ownerReferences ?? []).map((owner) => [owner.uid, owner]));
  return deepEqual([tagsOf(left), ownersOf(left)], [tagsOf(right), ownersOf(right)]);
}

function withoutRevision(workload: AnyWorkload): AnyWorkload {
  return withValue(withValue(workload, revisionPath, ''), podRevisionPath, '');
}

function tagsOf({ metadata }: AnyWorkload): unknown {
  return [metadata?.labels ?? {}, metadata?.annotations ?? {}];
}
