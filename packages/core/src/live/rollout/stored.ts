// The stored forms of a rollout's state. docs/stored-formats.md describes them.
import { jsonAnnotationOf } from '../../kinds/shared/conversion/fields.js';
import { isObject, listAt, numberAt, textAt, valueAt } from '../../model/index.js';
import type { LiveObject } from '../object.js';
import { isOursAlone } from '../ownership.js';
import type { Edit, Halt, Mark, PoolUpdate, RolloutRecord } from './types.js';

/** On one of the resource's ControllerRevisions, since OpenYurt's CRDs would drop it from the status. */
export const recordKey = 'yurt-toolkit/rollout';
/** On a workload. */
export const markKey = 'yurt-toolkit/rollout-mark';
/** On a workload: the pod templates that its mark names. */
export const templatesKey = 'yurt-toolkit/rollout-templates';

const format = 1;

export interface StoredRecord {
  readonly record: RolloutRecord;
  /** Counts the writes, since earlier revisions keep earlier records. */
  readonly serial: number;
  /** The ControllerRevision that has it. */
  readonly holder: LiveObject;
}

export function recordText(record: RolloutRecord, serial: number): string {
  return annotationText({ serial, ...record });
}

/** The latest record on these ControllerRevisions of one resource. */
export function recordAmong(revisions: readonly LiveObject[]): StoredRecord | undefined {
  const stored = revisions.flatMap((holder) => {
    const value = readAnnotation(holder, recordKey);
    const serial = numberAt(value, ['serial']);
    return serial === undefined ? [] : [{ record: readRecord(value), serial, holder }];
  });
  return stored.sort((left, right) => right.serial - left.serial)[0];
}

export function annotationText(fields: object): string {
  return JSON.stringify({ format, ...fields });
}

/**
 * `kubectl rollout undo` brings back an old mark along with old pods. That one names no template,
 * so the pool is taken for one that has yet to get the last completed revision.
 */
export function markOf(workload: LiveObject): Mark | undefined {
  const value = readAnnotation(workload, markKey);
  const template = textAt(value, ['template']);
  if (template === undefined) return undefined;
  if (!isOursAlone(workload, markKey)) return { template: '' };
  return { template, update: readUpdate(valueAt(value, ['update'])) };
}

/** Undefined if it is absent, malformed or of another format. */
export function readAnnotation(object: LiveObject, key: string): unknown {
  const value = jsonAnnotationOf(object, key);
  return numberAt(value, ['format']) === format ? value : undefined;
}

const text = (value: unknown, key: string): string => textAt(value, [key]) ?? '';
const number = (value: unknown, key: string): number => numberAt(value, [key]) ?? 0;

function readUpdate(value: unknown): PoolUpdate | undefined {
  if (!isObject(value)) return undefined;
  return {
    base: text(value, 'base'),
    before: textAt(value, ['before']),
    since: number(value, 'since'),
    replicas: number(value, 'replicas'),
  };
}

function readRecord(value: unknown): RolloutRecord {
  return {
    id: text(value, 'id'),
    base: text(value, 'base'),
    started: number(value, 'started'),
    edit: readEdit(valueAt(value, ['edit'])),
    completed: readEdit(valueAt(value, ['completed'])),
    isComplete: valueAt(value, ['isComplete']) === true,
    stages: listAt(value, ['stages']).map((stage) => ({
      name: text(stage, 'name'),
      ready: numberAt(stage, ['ready']),
      passed: numberAt(stage, ['passed']),
    })),
    tried: listAt(value, ['tried']).map(String),
    halt: readHalt(valueAt(value, ['halt'])),
  };
}

function readEdit(value: unknown): Edit {
  return {
    revision: text(value, 'revision'),
    source: text(value, 'source'),
    pools: number(value, 'pools'),
    templates: number(value, 'templates'),
  };
}

function readHalt(value: unknown): Halt | undefined {
  if (!isObject(value)) return undefined;
  return {
    cause: value.cause === 'aborted' ? 'aborted' : 'failed',
    isRolledBack: value.isRolledBack === true,
    message: text(value, 'message'),
  };
}
