import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { claimsOf, type ClusterClient, leaseName } from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { CachePool } from '../runtime/cache.js';
import { Changes } from '../runtime/changes.js';
import type { ControllerDefinition, Environment } from '../runtime/controller.js';
import type { ControllerStatus } from '../runtime/status.js';
import { CrdMonitor } from '../runtime/crds.js';
import { Election, type ElectionState } from '../runtime/election.js';
import { keyText } from '../runtime/keys.js';
import type { Lifetime } from '../runtime/lifetime.js';
import { Supervisor } from '../runtime/supervisor.js';
import type { ProcessStatus } from './options.js';
import { UpstreamMonitor } from './upstream.js';

export interface ManagerOptions extends Environment {
  readonly controllers: readonly ControllerDefinition[];
  /** The controllers that run even beside upstream's manager. */
  readonly named: readonly string[];
  readonly servesWebhooks: boolean;
  /** Absent to run without an election. */
  readonly lease: { readonly namespace: string; readonly leaseSeconds: number } | undefined;
  readonly client: ClusterClient;
  readonly connect: (signal: AbortSignal) => Promise<ClusterClient>;
}

/** Beside the controllers, the one duty that only one copy may have. */
const registration = 'webhooks';

/** Decides which controllers may run at each moment, and reports on them. */
export class Manager {
  readonly changes = new Changes();
  readonly caches: CachePool;
  readonly crds: CrdMonitor;
  private readonly election: Election | undefined;
  private readonly upstream: UpstreamMonitor;
  private readonly supervisors: readonly Supervisor[];
  private readonly reported = new Map<string, string>();

  constructor(
    private readonly options: ManagerOptions,
    private readonly lifetime: Lifetime,
  ) {
    const { controllers, lease, client, log } = options;
    const { changes } = this;
    const onChange = (): void => changes.announce();
    const identity = `${hostname()}_${randomUUID()}`;
    const duties = (): string[] => this.duties();
    this.election = lease && new Election(client, { ...lease, identity, duties, onChange, log });

    const caches = new CachePool({ client, log, changes }, lifetime);
    this.caches = caches;
    this.upstream = new UpstreamMonitor(caches, changes, lifetime.signal);
    const kinds = controllers.flatMap((each) => [...each.kinds, ...(each.optionalKinds ?? [])]);
    this.crds = new CrdMonitor(kinds, caches, changes, lifetime.signal);
    const obstacle = (name: string): ControllerStatus | undefined => this.obstacle(name);
    const context = { ...options, caches, crds: this.crds, changes, obstacle };
    this.supervisors = controllers.map((definition) => new Supervisor(definition, context));
  }

  /** This copy's part in registering the webhooks. Undefined if there is no election. */
  get role(): ElectionState['role'] | undefined {
    return this.election?.stateOf(registration).role;
  }

  start(): void {
    const { lifetime } = this;
    const { signal } = lifetime;
    signal.addEventListener(
      'abort',
      this.changes.subscribe(() => this.report()),
    );
    lifetime.adopt(this.campaign(signal));
    lifetime.adopt(this.upstream.run(signal));
    for (const supervisor of this.supervisors) lifetime.adopt(supervisor.supervise(signal));
  }

  status(): ProcessStatus {
    const statuses = this.supervisors.map(
      ({ definition, status }) => [definition.name, status] as const,
    );
    const alive = !this.lifetime.signal.aborted;
    return {
      ready: alive && statuses.every(([, { state }]) => state !== 'starting'),
      leader: alive && (this.election?.isLeader ?? true),
      controllers: Object.fromEntries(statuses),
    };
  }

  async releaseLease(): Promise<void> {
    await this.election?.release();
  }

  private async campaign(signal: AbortSignal): Promise<void> {
    const isKnown = (name: string): boolean => this.upstreamObstacle(name)?.state !== 'starting';
    await this.changes.until(
      () => this.options.controllers.every(({ name }) => isKnown(name)),
      signal,
    );
    await this.election?.campaign(signal);
  }

  /** What is left to OpenYurt's manager is not claimed, so the Leases tell who runs each kind. */
  private duties(): string[] {
    const { controllers, servesWebhooks } = this.options;
    const names = controllers
      .map(({ name }) => name)
      .filter((name) => !this.upstreamObstacle(name));
    return servesWebhooks ? [...names, registration] : names;
  }

  private upstreamObstacle(controller: string): ControllerStatus | undefined {
    const { controllers, named } = this.options;
    const definition = controllers.find(({ name }) => name === controller);
    return definition && !named.includes(controller)
      ? this.upstream.obstacleTo(definition)
      : undefined;
  }

  private obstacle(controller: string): ControllerStatus | undefined {
    const elected = this.election?.stateOf(controller) ?? { role: 'leader' };
    if (elected.role === 'follower') {
      return { state: 'standby', reason: describeRival(elected.lease) };
    }
    if (elected.role === 'cut-off') return { state: 'waiting', reason: elected.reason };
    const undecided = elected.role === 'unknown' ? ({ state: 'starting' } as const) : undefined;
    return this.upstreamObstacle(controller) ?? undecided;
  }

  private report(): void {
    const { log, metrics } = this.options;
    const { leader, controllers } = this.status();
    metrics.leading.set({ name: leaseName }, Number(leader));
    for (const [controller, { state, reason }] of Object.entries(controllers)) {
      metrics.running.set({ controller }, Number(state === 'running'));
      const news = reason ?? state;
      if (state === 'starting' || this.reported.get(controller) === news) continue;
      this.reported.set(controller, news);
      if (state === 'waiting') log.warn({ controller, state }, `Waiting. ${news}`);
      else if (state === 'running') log.info({ controller, state }, 'Running.');
      else log.info({ controller, state }, `Standing by. ${news}`);
    }
  }
}

function describeRival(lease: LiveObject): string {
  const held = `Another copy holds the Lease ${keyText(lease.metadata)}`;
  return claimsOf(lease)
    ? `${held}.`
    : `${held}, and does not say which controllers it runs. If it lacks this one, upgrade it.`;
}
