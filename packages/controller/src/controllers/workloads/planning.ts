import type { RenderedObject, Rendering } from '@yurt-toolkit/core/kinds';
import {
  type Deletion,
  isRemovalHeld,
  type LiveObject,
  type Plan,
  planWorkloads,
} from '@yurt-toolkit/core/live';
import { canTake, childrenOf, leftoversOf, orphanFor } from './adoption.js';
import type { Child } from './children.js';
import type { Intent } from './intent.js';
import { recentlyInstalled, type RemovalLog } from './removal.js';
import type { View } from './view.js';

export interface Subject {
  readonly view: View;
  readonly owner: LiveObject;
  readonly intent: Intent;
  readonly removals: RemovalLog;
}

/** Gathers what the core's plan needs to know of the cluster. */
export function planFor(subject: Subject, rendering: Rendering): Plan<Child> {
  const { view, owner, intent, removals } = subject;
  const pools = intent.nodePools;
  const leftovers = leftoversOf(owner, view);
  const leftoverIn = new Map(leftovers.map((leftover) => [leftover.pool, leftover]));
  const adoptable = (rendered: RenderedObject): Child | undefined => {
    const leftover = leftoverIn.get(rendered.pool ?? '');
    const fits = leftover !== undefined && canTake(leftover, rendered, owner, view);
    return fits ? leftover : orphanFor(rendered, intent, view);
  };
  const plan = planWorkloads({
    resource: intent.resource,
    annotations: owner.metadata.annotations,
    rendering,
    workloads: childrenOf(owner, view),
    adoptable,
    hasStrandedNodes: (pool) => pools !== undefined && view.hasStrandedNodes(pool),
    recentlyRemoved: removals.recent(),
    wasHeld: isRemovalHeld(owner),
    poolsInstalled: pools && recentlyInstalled(pools),
  });

  // Only what is in the way. The rest, and any loss of claims, is the garbage collector's to decide.
  const obstacles = plan.steps.flatMap(({ action, pool }): Deletion<Child>[] => {
    const workload = action === 'create' ? leftoverIn.get(pool) : undefined;
    if (workload === undefined || workload.deletesClaims.whenDeleted) return [];
    return [{ action: 'delete', pool, workload, cause: 'left-over' }];
  });
  return { ...plan, steps: [...obstacles, ...plan.steps] };
}
