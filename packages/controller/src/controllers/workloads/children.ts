import { type ApiResource, builtIn } from '@yurt-toolkit/cluster';
import {
  type FieldSet,
  type LiveObject,
  type PoolWorkload,
  summarize,
} from '@yurt-toolkit/core/live';
import { getOrMake } from '@yurt-toolkit/core/model';
import { stubOf } from '../../runtime/cache.js';
import { fingerprintOf } from '../shared/index.js';

/** A workload that belongs to a pool, as it is cached. */
export interface Child extends PoolWorkload {
  readonly fingerprint: string;
  /** The whole object, which is seldom needed. Bytes take little memory, and lie outside V8's heap. */
  readonly json: Uint8Array;
  /** What `json` lacks: each manager's `fieldsV1`, which is large and mostly the same in every pool. */
  readonly fieldSets: string;
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const mostSharedTexts = 256;
const sharedTexts = new Map<string, string>();

export function resourceFor(kind: string | undefined): ApiResource {
  return kind === 'StatefulSet' ? builtIn.statefulSets : builtIn.deployments;
}

export function isChild(cached: LiveObject): cached is Child {
  return 'fingerprint' in cached;
}

export function wholeObject({ json, fieldSets }: Child): LiveObject {
  const workload = JSON.parse(decoder.decode(json)) as LiveObject;
  const sets = JSON.parse(fieldSets) as (FieldSet | null)[];
  workload.metadata.managedFields?.forEach((entry, index) =>
    Object.assign(entry, { fieldsV1: sets[index] ?? undefined }),
  );
  return workload;
}

/** Of a workload that has no pool, only enough is kept to know that its name is taken. */
export function trimWorkload(workload: LiveObject): LiveObject {
  const summary = summarize(workload);
  if (summary === undefined) return stubOf(workload);
  const entries = workload.metadata.managedFields;
  const managedFields = entries?.map((entry) => ({ ...entry, fieldsV1: undefined }));
  const rest = { ...workload, metadata: { ...workload.metadata, managedFields } };
  const json = encoder.encode(JSON.stringify(rest));
  const fieldSets = shared(JSON.stringify(entries?.map(({ fieldsV1 }) => fieldsV1) ?? []));
  return { fingerprint: fingerprintOf(workload), json, fieldSets, ...summary };
}

/** An equal text that is in memory already, if one was seen lately. */
function shared(text: string): string {
  if (sharedTexts.size > mostSharedTexts) sharedTexts.clear();
  return getOrMake(sharedTexts, text, () => text);
}
