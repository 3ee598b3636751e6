import { type ApiResource, builtIn } from '@yurt-toolkit/cluster';
import { type LiveObject, type PoolWorkload, summarize } from '@yurt-toolkit/core/live';
import { stubOf } from '../../runtime/cache.js';
import { fingerprintOf } from '../shared/index.js';

/** A workload that belongs to a pool, as it is cached. */
export interface Child extends PoolWorkload {
  readonly fingerprint: string;
  /** The whole object, which is seldom needed. Bytes take little memory, and lie outside V8's heap. */
  readonly json: Uint8Array;
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export function resourceFor(kind: string | undefined): ApiResource {
  return kind === 'StatefulSet' ? builtIn.statefulSets : builtIn.deployments;
}

export function isChild(cached: LiveObject): cached is Child {
  return 'fingerprint' in cached;
}

export function wholeObject({ json }: Child): LiveObject {
  return JSON.parse(decoder.decode(json)) as LiveObject;
}

/** Of a workload that has no pool, only enough is kept to know that its name is taken. */
export function trimWorkload(workload: LiveObject): LiveObject {
  const summary = summarize(workload);
  if (summary === undefined) return stubOf(workload);
  const json = encoder.encode(JSON.stringify(workload));
  return { fingerprint: fingerprintOf(workload), json, ...summary };
}
