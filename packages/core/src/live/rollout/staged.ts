import type { PodTemplateSpec } from '@yurt-toolkit/schemas';
import type { RenderedObject, Workload } from '../../kinds/index.js';
import { replicasPath } from '../../kinds/shared/render/keys.js';
import { combine, withValue } from '../../kubernetes/index.js';
import { isObject, textAt, valueAt } from '../../model/index.js';
import { podRevisionPath, revisionPath } from '../change.js';
import type { LiveObject } from '../object.js';
import { updateOf } from './standing.js';
import { annotationText, markKey, markOf, readAnnotation, templatesKey } from './stored.js';
import {
  digestOfRender,
  liveTemplateOf,
  stagedTemplateOf,
  withPoolTolerations,
} from './templates.js';
import type { Mark, PoolAction, RolloutPool, RolloutRecord } from './types.js';

export interface PoolTurn {
  readonly pool: RolloutPool;
  readonly action: PoolAction;
  readonly record: RolloutRecord;
  readonly rendered: RenderedObject;
  /** The whole of its workload. */
  readonly live: LiveObject | undefined;
  /** Its render at the last completed revision, unless that was deleted. */
  readonly completed: () => RenderedObject | undefined;
  readonly now: number;
}

/**
 * The pod templates that a workload stores. A revision alone could not give them again, because they
 * also depend on the pool's labels, on overriders and on a v1alpha1 set's patches.
 */
interface Templates {
  readonly running: PodTemplateSpec;
  /** With its pods' revision label, so that pods which still have it stay on a return. */
  readonly before?: PodTemplateSpec | undefined;
}

/**
 * What a pool's workload should be for now: its render, with the pod template that the rollout allows.
 * Undefined if it must be left as it is.
 */
export function stagedRender(turn: PoolTurn): RenderedObject | undefined {
  const object = stagedWorkload(turn);
  return object === turn.rendered.object ? turn.rendered : object && { ...turn.rendered, object };
}

function stagedWorkload(turn: PoolTurn): Workload | undefined {
  const { pool, action, rendered, live } = turn;
  if (action === 'update') return updated(turn);
  if (live === undefined || pool.workload === undefined) return created(turn);
  if (live.kind !== rendered.object.kind) return undefined;
  if (action === 'return') return returned(turn, live);

  const { template, revision } = pool.workload;
  const isMarked = markOf(live) !== undefined;
  if (template === pool.wanted) {
    const running = stagedTemplateOf(rendered);
    return isMarked ? rendered.object : marked(rendered.object, { template }, { running }, turn);
  }
  const running = runningTemplate(live);
  if (running === undefined) return atCompleted(turn);
  const held = withPods(rendered, withPodRevisionOf(live, running), revision);
  return isMarked ? held : marked(held, { template }, { running }, turn);
}

function updated(turn: PoolTurn): Workload {
  const { pool, record, rendered, live, now } = turn;
  const template = digestOfRender(rendered);
  const running = stagedTemplateOf(rendered);
  if (record.id === record.base) return marked(rendered.object, { template }, { running }, turn);

  const earlier = updateOf(pool, record);
  const present = live && runningTemplate(live);
  const [digest, before] = earlier
    ? [earlier.before, storedTemplate(live, 'before')]
    : [pool.workload?.template, live && present && withPodRevisionOf(live, present)];
  const replicas = rendered.object.spec?.replicas ?? pool.workload?.progress.wanted ?? 1;
  const update = { base: record.base, before: before && digest, since: now, replicas };
  return marked(rendered.object, { template, update }, { running, before }, turn);
}

function returned(turn: PoolTurn, live: LiveObject): Workload | undefined {
  const template = turn.pool.workload?.update?.before;
  const before = storedTemplate(live, 'before');
  if (template === undefined || before === undefined) return atCompleted(turn);
  const object = withPods(turn.rendered, before, turn.record.completed.revision);
  const running = withValue(before, revisionPath, undefined);
  return marked(object, { template }, { running }, turn);
}

/** The whole of the old render, because its selector may not fit the new one. */
function created(turn: PoolTurn): Workload | undefined {
  const completed = turn.completed();
  if (completed === undefined) return undefined;
  const replicas = turn.rendered.object.spec?.replicas;
  return markedAs(withValue(completed.object, replicasPath, replicas), completed, turn);
}

function atCompleted(turn: PoolTurn): Workload | undefined {
  const completed = turn.completed();
  const pods = completed?.object.spec?.template;
  if (completed === undefined || pods === undefined) return undefined;
  return markedAs(withPods(turn.rendered, pods, turn.record.completed.revision), completed, turn);
}

/** With no mark, as when the plan comes with the edit, that is whatever its pods have. */
function runningTemplate(live: LiveObject): PodTemplateSpec | undefined {
  const mark = markOf(live);
  if (mark === undefined) return liveTemplateOf(live);
  return mark.template === '' ? undefined : storedTemplate(live, 'running');
}

function storedTemplate(
  live: LiveObject | undefined,
  key: keyof Templates,
): PodTemplateSpec | undefined {
  const template = live && valueAt(readAnnotation(live, templatesKey), [key]);
  return isObject(template) ? template : undefined;
}

function withPodRevisionOf(live: LiveObject, template: PodTemplateSpec): PodTemplateSpec {
  return withValue(template, revisionPath, textAt(live, podRevisionPath));
}

function withPods(rendered: RenderedObject, template: PodTemplateSpec, revision: string): Workload {
  const pods = withPoolTolerations(template, rendered);
  return withValue(withValue(rendered.object, ['spec', 'template'], pods), revisionPath, revision);
}

function markedAs(workload: Workload, rendered: RenderedObject, turn: PoolTurn): Workload {
  const running = stagedTemplateOf(rendered);
  return marked(workload, { template: digestOfRender(rendered) }, { running }, turn);
}

/** The time makes each mark differ from the last, so that the server records it as ours. */
function marked(workload: Workload, mark: Mark, templates: Templates, { now }: PoolTurn): Workload {
  const annotations = combine(workload.metadata?.annotations, {
    [markKey]: annotationText({ ...mark, written: now }),
    [templatesKey]: annotationText(templates),
  });
  return withValue(workload, ['metadata', 'annotations'], annotations);
}
