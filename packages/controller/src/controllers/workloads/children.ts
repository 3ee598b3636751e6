import { type ApiResource, builtIn } from '@yurt-toolkit/cluster';
import { type LiveObject, type PoolWorkload, summarize } from '@yurt-toolkit/core/live';
import { stubOf } from '../../runtime/cache.js';
import { fingerprintOf } from '../shared/index.js';

/** A workload that belongs to a pool, as it is cached. */
export interface Child extends PoolWorkload {
  readonly fingerprint: string;
  /** The whole object. As JSON it takes a fraction of the memory, and it is seldom needed. */
  readonly json: string;
}

export function resourceFor(kind: string | undefined): ApiResource {
  return kind === 'StatefulSet' ? builtIn.statefulSets : builtIn.deployments;
}

export function isChild(cached: LiveObject): cached is Child {
  return 'fingerprint' in cached;
}

export function wholeObject({ json }: Child): LiveObject {
  return JSON.parse(json) as LiveObject;
}

/** Of a workload that has no pool, only enough is kept to know that its name is taken. */
export function trimWorkload(workload: LiveObject): LiveObject {
  const summary = summarize(workload);
  if (summary === undefined) return stubOf(workload);
  return { fingerprint: fingerprintOf(workload), json: JSON.stringify(workload), ...summary };
}
