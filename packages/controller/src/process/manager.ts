import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { claimsOf, keyOf, leaseName } from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import type { ControllerDefinition, Environment } from '../runtime/controller.js';
import { Election, type ElectionState } from '../runtime/election.js';
import type { ControllerStatus } from '../runtime/status.js';
import { Supervisor } from '../runtime/supervisor.js';
import type { ProcessStatus } from './options.js';
import { UpstreamMonitor } from './upstream.js';

export interface ManagerOptions {
  /** The controllers that run even beside upstream's manager. */
  readonly named: readonly string[];
  readonly servesWebhooks: boolean;
  /** Absent to run without an election. */
  readonly leaseSeconds: number | undefined;
}

/** Beside the controllers, the one duty that only one copy may have. */
const registration = 'webhooks';

/** Decides which controllers may run at each moment, and reports on them. */
export class Manager {
  private readonly election: Election | undefined;
  private readonly upstream: UpstreamMonitor;
  private readonly supervisors: readonly Supervisor[];
  private readonly reported = new Map<string, string>();

  constructor(
    private readonly environment: Environment,
    private readonly options: ManagerOptions,
  ) {
    const { controllers, namespace, client, changes, log } = environment;
    const { leaseSeconds } = options;
    if (leaseSeconds !== undefined) {
      const candidate = { namespace, leaseSeconds, identity: `${hostname()}_${randomUUID()}` };
      this.election = new Election(client, {
        ...candidate,
        duties: () => this.duties(),
        changes,
        log,
      });
    }
    this.upstream = new UpstreamMonitor(environment);
    this.supervisors = controllers.map(
      (definition) => new Supervisor(definition, environment, () => this.obstacle(definition)),
    );
  }

  /** This copy's part in registering the webhooks. Undefined if there is no election. */
  get role(): ElectionState['role'] | undefined {
    return this.election?.stateOf(registration).role;
  }

  start(): void {
    const { lifetime, changes } = this.environment;
    const { signal } = lifetime;
    const unsubscribe = changes.subscribe(() => this.report());
    signal.addEventListener('abort', unsubscribe);
    lifetime.adopt(this.campaign(signal));
    lifetime.adopt(this.upstream.run(signal));
    for (const supervisor of this.supervisors) lifetime.adopt(supervisor.supervise(signal));
  }

  status(): ProcessStatus {
    const statuses = this.supervisors.map(
      ({ definition, status }) => [definition.name, status] as const,
    );
    const alive = !this.environment.lifetime.signal.aborted;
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
    const { controllers, changes } = this.environment;
    await changes.until(
      () => controllers.every((each) => this.upstreamObstacle(each)?.state !== 'starting'),
      signal,
    );
    await this.election?.campaign(signal);
  }

  /** What is left to OpenYurt's manager is not claimed, so the Leases tell who runs each kind. */
  private duties(): string[] {
    const ours = this.environment.controllers.filter((each) => !this.upstreamObstacle(each));
    const names = ours.map(({ name }) => name);
    return this.options.servesWebhooks ? [...names, registration] : names;
  }

  private upstreamObstacle(controller: ControllerDefinition): ControllerStatus | undefined {
    const isNamed = this.options.named.includes(controller.name);
    return isNamed ? undefined : this.upstream.obstacleTo(controller);
  }

  private obstacle(controller: ControllerDefinition): ControllerStatus | undefined {
    const elected = this.election?.stateOf(controller.name) ?? { role: 'leader' };
    if (elected.role === 'follower') {
      return { state: 'standby', reason: describeRival(elected.lease) };
    }
    if (elected.role === 'cut-off') return { state: 'waiting', reason: elected.reason };
    const undecided = elected.role === 'unknown' ? ({ state: 'starting' } as const) : undefined;
    return this.upstreamObstacle(controller) ?? undecided;
  }

  private report(): void {
    const { log, metrics } = this.environment;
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
  const held = `Another copy holds the Lease ${keyOf(lease)}`;
  return claimsOf(lease)
    ? `${held}.`
    : `${held}, and does not say which controllers it runs. If it lacks this one, upgrade it.`;
}
