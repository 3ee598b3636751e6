import type { LiveObject } from '@yurt-toolkit/core/live';
import type { ClusterClient } from '../api/client.js';
import { keyOf } from '../api/objects.js';
import { findLeases, isHeld, isUpstreamLease } from './leases.js';
import { findManagers, isScaledDown, runsKind, type UpstreamManager } from './manager.js';
import { controllerFor } from './selection.js';

/** The signs of OpenYurt's own manager in a cluster. */
export interface Upstream {
  readonly managers: readonly UpstreamManager[];
  /** The one that speaks for them all. */
  readonly manager: UpstreamManager | undefined;
  readonly heldLease: LiveObject | undefined;
}

export async function findUpstream(client: ClusterClient): Promise<Upstream> {
  return upstreamOf(...(await Promise.all([findManagers(client), findLeases(client)])));
}

export function upstreamOf(
  managers: readonly UpstreamManager[],
  leases: readonly LiveObject[],
): Upstream {
  return { managers, manager: managers[0], heldLease: leases.filter(isUpstreamLease).find(isHeld) };
}

/** A phrase that says how the manager shows itself, if it is installed at all. */
export function signOf({ manager, heldLease }: Upstream): string | undefined {
  if (manager) return `the Deployment ${keyOf(manager.deployment)}`;
  return heldLease && `the holder of the Lease ${keyOf(heldLease)}`;
}

/** A manager that is crash-looping for want of the new CRD counts: it starts the moment it has it. */
export function mayReconcile({ managers, heldLease }: Upstream, kind: string): boolean {
  if (managers.some((manager) => runsKind(manager, kind))) return true;
  const runsElsewhere = heldLease !== undefined && managers.every(isScaledDown);
  return runsElsewhere && controllerFor(kind) !== undefined;
}
