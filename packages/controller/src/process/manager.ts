import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { type ClusterClient, leaseName } from '@yurt-toolkit/cluster';
import type { EdgexCatalogue } from '@yurt-toolkit/core/kinds';
import type { KubernetesMinor } from '@yurt-toolkit/schemas';
import { CachePool } from '../runtime/cache.js';
import { Changes } from '../runtime/changes.js';
import type { ControllerDefinition } from '../runtime/controller.js';
import { CrdMonitor } from '../runtime/crds.js';
import { Election } from '../runtime/election.js';
import type { Lifetime } from '../runtime/lifetime.js';
import type { Logger } from '../runtime/logger.js';
import type { Metrics } from '../runtime/metrics.js';
import type { ControllerStatus } from '../runtime/status.js';
import { Supervisor } from '../runtime/supervisor.js';
import type { ProcessStatus } from './options.js';
import { UpstreamLookout } from './upstream.js';

export interface ManagerOptions {
  readonly controllers: readonly ControllerDefinition[];
  /** The controllers that run even beside upstream's manager. */
  readonly named: readonly string[];
  /** Absent to run without an election. */
  readonly lease: { readonly namespace: string; readonly leaseSeconds: number } | undefined;
  readonly client: ClusterClient;
  readonly connect: (signal: AbortSignal) => Promise<ClusterClient>;
  readonly kubernetes: KubernetesMinor;
  readonly edgexCatalogue: EdgexCatalogue;
  readonly log: Logger;
  readonly metrics: Metrics;
}

/** Decides which controllers may run at each moment, and reports on them. */
export class Manager {
  readonly changes = new Changes();
  readonly caches: CachePool;
  readonly crds: CrdMonitor;
  private readonly election: Election | undefined;
  private readonly upstream: UpstreamLookout;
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
    this.election =
      lease && new Election(client, { ...lease, name: leaseName, identity, onChange, log });
    this.upstream = new UpstreamLookout(client, log, onChange);

    const caches = new CachePool({ client, log, changes }, lifetime);
    this.caches = caches;
    const kinds = controllers.flatMap((each) => [...each.kinds, ...(each.optionalKinds ?? [])]);
    this.crds = new CrdMonitor(kinds, caches, changes, lifetime.signal);
    const obstacle = (name: string): ControllerStatus | undefined => this.obstacle(name);
    const surroundings = { ...options, caches, crds: this.crds, changes, obstacle };
    this.supervisors = controllers.map((definition) => new Supervisor(definition, surroundings));
  }

  /** Undefined if there is no election. */
  get role(): Election['standing']['role'] | undefined {
    return this.election?.standing.role;
  }

  start(): void {
    const { lifetime } = this;
    const { signal } = lifetime;
    signal.addEventListener(
      'abort',
      this.changes.subscribe(() => this.report()),
    );
    if (this.election) lifetime.adopt(this.election.campaign(signal));
    lifetime.adopt(this.upstream.keepWatch(signal));
    for (const supervisor of this.supervisors) lifetime.adopt(supervisor.supervise(signal));
  }

  status(): ProcessStatus {
    const statuses = this.supervisors.map(
      ({ definition, status }) => [definition.name, status] as const,
    );
    const alive = !this.lifetime.signal.aborted;
    return {
      ready: alive && statuses.every(([, { state }]) => state !== 'starting'),
      leader: alive && (this.election?.standing.role ?? 'leader') === 'leader',
      controllers: Object.fromEntries(statuses),
    };
  }

  async releaseLease(): Promise<void> {
    await this.election?.release();
  }

  private obstacle(controller: string): ControllerStatus | undefined {
    const standing = this.election?.standing ?? { role: 'leader' };
    if (standing.role === 'cut-off') return { state: 'waiting', reason: standing.reason };
    if (standing.role === 'follower') return { state: 'standby' };
    if (standing.role === 'unknown') return { state: 'starting' };
    if (this.options.named.includes(controller)) return undefined;
    if (!this.upstream.known) return { state: 'starting' };
    if (this.upstream.lease === undefined) return undefined;
    const reason =
      `OpenYurt's own manager is running (it holds the Lease ${this.upstream.lease}). Stop it, or ` +
      `turn off its ${controller} controller and name it here with --controllers.`;
    return { state: 'waiting', reason };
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
      else log.info({ controller, state }, 'Standing by: another process holds the Lease.');
    }
  }
}
