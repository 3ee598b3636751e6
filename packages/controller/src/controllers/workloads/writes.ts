import { ApiError, hasProblem } from '@yurt-toolkit/cluster';
import type { RenderedObject, Workload } from '@yurt-toolkit/core/kinds';
import { validateWorkload, validateWorkloadUpdate, withValue } from '@yurt-toolkit/core/kubernetes';
import {
  changeOf,
  controllerOf,
  fieldManager,
  type LiveObject,
  ownerReferenceTo,
  planUpdate,
  sameMetadata,
  sameSpec,
  type Update,
} from '@yurt-toolkit/core/live';
import { quote } from '@yurt-toolkit/core/model';
import { Obstructed } from '../shared/index.js';
import { isChild, resourceFor, trimWorkload, wholeObject } from './children.js';
import { requireSound } from './faults.js';
import type { View } from './view.js';

/** One pool's workload, as it should be. */
export interface Goal {
  readonly view: View;
  readonly owner: LiveObject;
  readonly rendered: RenderedObject;
}

export interface Written {
  readonly workload: LiveObject;
  /** Absent if it already was as it should be. */
  readonly action?: 'create' | 'update';
}

/** Only ever a POST, so that an object which has the name is never overwritten. */
export async function createWorkload(goal: Goal): Promise<Written | undefined> {
  const { view, owner, rendered } = goal;
  const { client } = view.context;
  const { object } = rendered;
  const resource = resourceFor(object.kind);
  requireSound(rendered, (report) => validateWorkload(object, view.target, report));
  const owned = withValue(object, ['metadata', 'ownerReferences'], [ownerReferenceTo(owner)]);
  const { metadata = {} } = owned;
  const cached = view.workloads(object.kind).get(metadata);
  if (cached) return resume(goal, cached);
  try {
    const workload = await client.create(resource, owned, { fieldManager });
    return { workload, action: 'create' };
  } catch (error) {
    const holder = hasProblem(error, 'already-exists') && (await client.get(resource, metadata));
    if (!holder) throw error;
    return resume(goal, trimWorkload(holder));
  }
}

/** What has the name is ours if the answer to an earlier create was lost. */
function resume(goal: Goal, holder: LiveObject): Promise<Written | undefined> {
  const other = controllerOf(holder);
  const isOurs = other?.uid === goal.owner.metadata.uid;
  if (isOurs && isChild(holder) && holder.pool === goal.rendered.pool) {
    return updateWorkload(goal, wholeObject(holder));
  }
  const whose = other ? `belongs to the ${other.kind} ${quote(other.name)}` : "is not this pool's";
  throw new Obstructed(
    `The ${holder.kind} ${quote(holder.metadata.name)} already exists and ${whose}. Delete it, or give this resource another name.`,
  );
}

/** Also adopts a workload that has no controller. Gives nothing if it goes, or changes hands. */
export function updateWorkload(goal: Goal, cached: LiveObject): Promise<Written | undefined> {
  return goal.view.context.client.withLatest(resourceFor(cached.kind), cached, async (live) => {
    const isGoing = live !== cached && live.metadata.deletionTimestamp !== undefined;
    const isTaken = controllerOf(live)?.uid !== controllerOf(cached)?.uid;
    return isGoing || isTaken ? undefined : replaceOrOverrule(goal, live);
  });
}

async function replaceOrOverrule(goal: Goal, live: LiveObject): Promise<Written> {
  const { owner, rendered, view } = goal;
  const update = planUpdate(live, rendered, owner);
  try {
    return await replace(goal, live, update);
  } catch (error) {
    if (!isInvalid(error)) throw error;
    requireSound(rendered, (report) =>
      validateWorkloadUpdate(update.desired, live as Workload, view.target, report),
    );
    // Another manager's field cannot stand beside ours: a second handler in a probe, say.
    return replace(goal, live, planUpdate(live, rendered, owner, 'replace'));
  }
}

async function replace(
  { rendered, view }: Goal,
  live: LiveObject,
  update: Update,
): Promise<Written> {
  const { client } = view.context;
  const resource = resourceFor(live.kind);
  if (update.writes === 'nothing') return { workload: live };
  let next = update.keepingPods;
  if (update.writes === 'spec') {
    requireSound(rendered, (report) => validateWorkload(update.desired, view.target, report));
    // Only the server knows all of its defaults, and what its admission webhooks will change.
    const trial = await client
      .replace(resource, next, { fieldManager, dryRun: true })
      .catch(unlessDryRunIsUnsupported);
    if (trial && sameSpec(trial, live) && sameMetadata(trial, live)) return { workload: live };
    if (changeOf(live, trial ?? next) === 'restart') next = update.restartingPods;
  }
  return { workload: await client.replace(resource, next, { fieldManager }), action: 'update' };
}

/** Before Kubernetes 1.22, a webhook could declare side effects, and so refuse every dry run. */
function unlessDryRunIsUnsupported(error: unknown): undefined {
  if (error instanceof ApiError && error.message.includes('does not support dry run')) return;
  throw error;
}

function isInvalid(error: unknown): boolean {
  return error instanceof ApiError && error.status.code === 422 && error.status.causes.length > 0;
}
