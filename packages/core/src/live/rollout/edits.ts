import { rolloutKeys } from '../../kinds/index.js';
import { digestOf } from '../../kinds/shared/conversion/digest.js';
import { groupBy, ownValue } from '../../model/index.js';
import type { Edit, RolloutPool, RolloutRecord, RolloutSituation } from './types.js';

/** The record of the rollout that is under way: the stored one, or a new one after an edit. */
export function recordFor(situation: RolloutSituation): RolloutRecord {
  const { record, pools, annotations, now } = situation;
  const edit = editOf(situation);
  if (record === undefined) return firstRecord(pools, edit, now);

  const id = (): string => digestOf([record.id, edit.templates]);
  const { base, completed, isComplete } = record;
  const tried = isUndone(record, edit) ? [] : record.tried;
  const again = (): RolloutRecord => ({ ...begun(id(), base, edit, completed, now), tried });
  if (!isEdited(record, edit, pools)) {
    if (record.halt && ownValue(annotations, rolloutKeys.retried) === record.id) {
      return again();
    }
    return { ...record, edit, completed: isComplete ? edit : completed };
  }
  if (isComplete) {
    // An edit that concerns only new pools, such as a site with its tweak, has nothing to stage.
    const isStaged = pools.some(isOutdated);
    return isStaged ? begun(id(), record.id, edit, completed, now) : unstaged(id(), edit, now);
  }
  return isRevert(record, edit) ? unstaged(base, edit, now) : again();
}

/** Whether the pool has a workload, with another template than it should have. */
function isOutdated({ workload, wanted }: RolloutPool): boolean {
  return workload !== undefined && workload.template !== wanted;
}

function begun(id: string, base: string, edit: Edit, completed: Edit, now: number): RolloutRecord {
  return { id, base, started: now, edit, completed, isComplete: false, stages: [], tried: [] };
}

function unstaged(id: string, edit: Edit, now: number): RolloutRecord {
  return { ...begun(id, id, edit, edit, now), isComplete: true };
}

/** The plan may come in one edit with a change, and a record may have been deleted halfway. */
function firstRecord(pools: readonly RolloutPool[], edit: Edit, now: number): RolloutRecord {
  const id = digestOf([edit.source, edit.templates]);
  const outdated = pools.filter(isOutdated);
  if (outdated.length === 0) return unstaged(id, edit, now);
  const byRevision = groupBy(outdated, ({ workload }) => [workload?.revision ?? '']);
  const [revision = ''] = [...byRevision].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  const [latest] = pools
    .flatMap((pool) => (isOutdated(pool) ? [] : (pool.workload?.update ?? [])))
    .sort((a, b) => b.since - a.since);
  const completed = { revision, source: '', pools: 0, templates: 0 };
  return begun(id, latest?.base ?? digestOf(id), edit, completed, now);
}

/** Scaling is no edit, and neither is a pool that comes or goes. */
function isEdited(record: RolloutRecord, edit: Edit, pools: readonly RolloutPool[]): boolean {
  if (record.edit.pools === edit.pools) return record.edit.templates !== edit.templates;
  // The sums of different pools cannot be compared.
  if (record.edit.source !== edit.source) return true;
  return record.isComplete && pools.some((pool) => isOutdated(pool) && !pool.isOffline);
}

function isRevert(record: RolloutRecord, edit: Edit): boolean {
  const { completed } = record;
  return completed.pools === edit.pools
    ? completed.templates === edit.templates
    : isUndone(record, edit);
}

/** Whether the resource itself has just gone back to the last completed edit. Its pools may not have. */
function isUndone({ edit: last, completed }: RolloutRecord, edit: Edit): boolean {
  return completed.source === edit.source && last.source !== edit.source;
}

function editOf({ pools, revision, source }: RolloutSituation): Edit {
  let [names, templates] = [0, 0];
  for (const { name, wanted = '' } of pools) {
    const hash = checksum(name, 0x811c9dc5);
    names = (names + hash) >>> 0;
    templates = (templates + checksum(wanted, hash)) >>> 0;
  }
  return { revision, source, pools: names, templates };
}

/** FNV-1a with a last mixing step, so that sums of similar texts differ. It is stored, so it never changes. */
function checksum(text: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}
