import {
  builtIn,
  hasProblem,
  isAbandoned,
  isScaledDown,
  keyOf,
  managersAmong,
  managerSearches,
  pause,
  runsKind,
  upstreamLeaseNames,
  type UpstreamManager,
} from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { type Cache, stubOf } from '../runtime/cache.js';
import type { ControllerDefinition, Environment } from '../runtime/controller.js';
import { LeaseWatch } from '../runtime/lease-watch.js';
import type { ControllerStatus } from '../runtime/status.js';

/** A Lease dies in silence, so no watch tells of it. */
const lookMilliseconds = 1000;

/** Watches for OpenYurt's own manager, which would undo our writes. */
export class UpstreamMonitor {
  private readonly deployments: readonly Cache[];
  private readonly leases: readonly Cache[];
  private readonly leaseWatch = new LeaseWatch(isAbandoned);
  private managers: readonly UpstreamManager[] = [];
  private isInformed = false;

  constructor(private readonly environment: Environment) {
    const { caches, changes, lifetime } = environment;
    this.deployments = managerSearches.map((search) =>
      caches.acquire(
        { resource: builtIn.deployments, ...search, trim: emptyUnlessManager },
        lifetime.signal,
      ),
    );
    this.leases = upstreamLeaseNames.map((name) =>
      caches.monitor({ resource: builtIn.leases, fieldSelector: `metadata.name=${name}` }),
    );
    for (const cache of this.deployments) {
      cache.subscribe((before, after) => {
        if (before?.spec === undefined && after?.spec === undefined) return;
        this.managers = managersAmong(contentOf(this.deployments));
        changes.announce();
      });
    }
  }

  /** Runs until the signal aborts. */
  async run(signal: AbortSignal): Promise<never> {
    for (;;) {
      await pause(lookMilliseconds, signal);
      if (this.leases.some((cache) => cache.list().length > 0)) this.environment.changes.announce();
    }
  }

  /** Why a controller must leave its kind alone, if so. In an outage, what was last seen holds. */
  obstacleTo({ name, kinds }: ControllerDefinition): ControllerStatus | undefined {
    this.isInformed ||= this.caches.every(({ fresh }) => fresh);
    const failure = this.caches
      .map((cache) => cache.failure)
      .find((error) => error && (!this.isInformed || hasProblem(error, 'forbidden')));
    if (failure) {
      const reason = `It cannot tell whether OpenYurt's own manager is installed. ${failure.message}`;
      return { state: 'waiting', reason };
    }
    if (!this.isInformed) return { state: 'starting' };

    const { managers } = this;
    const manager = managers.find((each) => runsKind(each, kinds[0] ?? ''));
    if (manager) {
      const reason =
        `OpenYurt's own manager (the Deployment ${keyOf(manager.deployment)}) runs this controller. ` +
        `Put "-${name}" first in its --controllers flag, or scale it to 0, and let the rollout finish.`;
      return { state: 'waiting', reason };
    }
    // A manager that runs without a Deployment, or is still stopping, shows only by its Lease.
    const [lease] = this.leaseWatch.liveAmong(contentOf(this.leases));
    if (lease === undefined || !managers.every(isScaledDown)) return undefined;
    const reason =
      `OpenYurt's own manager holds the Lease ${keyOf(lease)}. Stop it, or ` +
      `turn off its ${name} controller and name it here with --controllers.`;
    return { state: 'waiting', reason };
  }

  private get caches(): Cache[] {
    return [...this.deployments, ...this.leases];
  }
}

function emptyUnlessManager(deployment: LiveObject): LiveObject {
  return managersAmong([deployment]).length > 0 ? deployment : stubOf(deployment);
}

function contentOf(caches: readonly Cache[]): LiveObject[] {
  return caches.flatMap((cache) => cache.list());
}
