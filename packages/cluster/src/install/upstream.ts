import { ownValue, UserError } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import { keyOf, type LiveObject } from '../api/objects.js';
import { listAt, numberAt } from '../api/read.js';
import { findUpstreamLeases, isHeld } from '../target/leases.js';
import { findManager, isScaledDown, type UpstreamManager } from '../target/manager.js';
import { selectControllers } from '../target/selection.js';

/** The signs of OpenYurt's own manager in a cluster. */
export interface Upstream {
  readonly manager: UpstreamManager | undefined;
  readonly heldLease: LiveObject | undefined;
}

/** The names by which `--controllers` turns off the controller of a kind. */
const controllers: Readonly<Record<string, string>> = {
  NodePool: 'nodepool',
  YurtAppSet: 'yurtappset',
  YurtAppDaemon: 'yurtappdaemon',
  YurtAppOverrider: 'yurtappoverrider',
  YurtStaticSet: 'yurtstaticset',
  PlatformAdmin: 'platformadmin',
  NodeBucket: 'nodebucket',
  PoolService: 'loadbalancerset',
  Gateway: 'gatewaypickup',
};

export async function findUpstream(client: ClusterClient): Promise<Upstream> {
  const [manager, leases] = await Promise.all([findManager(client), findUpstreamLeases(client)]);
  return { manager, heldLease: leases.find(isHeld) };
}

export function controllerFor(kind: string): string | undefined {
  return ownValue(controllers, kind);
}

/** A phrase that says how the manager shows itself, if it is installed at all. */
export function signOf({ manager, heldLease }: Upstream): string | undefined {
  if (manager) return `the Deployment ${keyOf(manager.deployment)}`;
  return heldLease && `the holder of the Lease ${keyOf(heldLease)}`;
}

/** A manager that is crash-looping for want of the new CRD counts: it starts the moment it has it. */
export function mayReconcile({ manager, heldLease }: Upstream, kind: string): boolean {
  if (controllerFor(kind) === undefined) return false;
  if (manager === undefined || isScaledDown(manager)) return heldLease !== undefined;
  const pods = (field: string): number => numberAt(manager.deployment, ['status', field]) ?? 0;
  return !turnsOff(manager, kind) || pods('updatedReplicas') < pods('replicas');
}

/** Whether its `--controllers` flag surely leaves out the controller of a kind. */
export function turnsOff(manager: UpstreamManager, kind: string): boolean {
  const controller = controllerFor(kind);
  if (controller === undefined) return false;
  const items = controllersFlag(manager.container);
  // In 1.3 the first match decides, and "*" matches all.
  const end = manager.release === '1.3' && items.includes('*') ? items.indexOf('*') + 1 : undefined;
  try {
    return selectControllers(items.slice(0, end), [controller]).enabled.length === 0;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

function controllersFlag(container: unknown): string[] {
  const line = [...listAt(container, ['command']), ...listAt(container, ['args'])].join(' ');
  const values = line.matchAll(/--controllers[= ]["']?([^\s"']*)/g);
  return [...values].flatMap(([, value = '']) => value.split(','));
}
