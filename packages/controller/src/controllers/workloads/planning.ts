import type { RenderedObject } from '@yurt-toolkit/core/kinds';
import {
  type Deletion,
  isRemovalHeld,
  type LiveObject,
  type Plan,
  planWorkloads,
} from '@yurt-toolkit/core/live';
import { adoptableBy, childrenOf, leftoverIn } from './adoption.js';
import type { Census } from './census.js';
import type { Child } from './children.js';
import type { Intent } from './intent.js';
import { recentlyInstalled, type RemovalLog } from './removal.js';
import type { Renders } from './renders.js';
import type { View } from './view.js';

export interface Subject {
  readonly view: View;
  readonly owner: LiveObject;
  readonly intent: Intent;
  readonly renders: Renders;
  readonly removals: RemovalLog;
}

/** What a pool should have for now, given its render. Nothing leaves the pool as it is. */
export type Restraint = (rendered: RenderedObject) => RenderedObject | undefined;

/** Those that the resource selects, and those in which it has a workload. */
export function everyPool({
  view,
  owner,
  renders,
}: Pick<Subject, 'view' | 'owner' | 'renders'>): Set<string> {
  return new Set([...renders.byPool.keys(), ...childrenOf(owner, view).map(({ pool }) => pool)]);
}

/** Plans for the pools that are due. A pool stays due while it is to lose anything, so a removal is judged as a whole. */
export function planFor(
  subject: Subject,
  due: ReadonlySet<string>,
  census: Census,
  restrain: Restraint,
): Plan<Child> {
  const { view, owner, intent, renders, removals } = subject;
  const parts = [...due].flatMap((pool) => {
    const { rendered, problem } = renders.byPool.get(pool) ?? {};
    const goal = rendered && restrain(rendered);
    return rendered && !goal ? [] : [{ goal, problem, workloads: childrenOf(owner, view, pool) }];
  });
  const pools = intent.nodePools;
  const plan = planWorkloads({
    resource: intent.resource,
    annotations: owner.metadata.annotations,
    rendering: {
      ...renders.selection,
      objects: parts.flatMap(({ goal }) => goal ?? []),
      problems: parts.flatMap(({ problem }) => problem ?? []),
    },
    workloads: parts.flatMap(({ workloads }) => workloads),
    adoptable: (rendered) => adoptableBy(rendered, owner, intent, view),
    hasStrandedNodes: (pool) => pools !== undefined && view.hasStrandedNodes(pool),
    otherPools: census.poolsBesides(due),
    recentlyRemoved: removals.recent(),
    lastConfirmation: removals.confirmation,
    wasHeld: isRemovalHeld(owner),
    poolsInstalled: pools && recentlyInstalled(pools),
  });
  removals.confirmation = plan.confirmation;

  // Only what is in the way. The rest, and any loss of claims, is the garbage collector's to decide.
  const obstacles = plan.steps.flatMap(({ action, pool }): Deletion<Child>[] => {
    const workload = action === 'create' ? leftoverIn(pool, owner, view) : undefined;
    if (workload === undefined || workload.deletesClaims.whenDeleted) return [];
    return [{ action: 'delete', pool, workload, cause: 'left-over' }];
  });
  return { ...plan, steps: [...obstacles, ...plan.steps] };
}
