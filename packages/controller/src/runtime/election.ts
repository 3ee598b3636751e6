import {
  builtIn,
  type ClusterClient,
  hasProblem,
  type LiveObject,
  numberAt,
  pause,
  textAt,
} from '@yurt-toolkit/cluster';
import { isObject } from '@yurt-toolkit/core/model';
import { logFailure, type Logger, messageOf } from './logger.js';

export interface ElectionOptions {
  readonly name: string;
  readonly namespace: string;
  readonly identity: string;
  readonly leaseSeconds: number;
  /** Called, at once, whenever `standing` changes. */
  readonly onChange: () => void;
  readonly log: Logger;
}

export type Standing =
  | { readonly role: 'unknown' | 'leader' | 'follower' }
  | { readonly role: 'cut-off'; readonly reason: string };

const releaseMilliseconds = 2000;

/** Competes for a Lease. Only our own clock is trusted, since other hosts' may be set wrong. */
export class Election {
  standing: Standing = { role: 'unknown' };
  private held: LiveObject | undefined;
  private seen = { version: '', at: 0 };
  private expiry: NodeJS.Timeout | undefined;
  /** A leader gives up well before any rival may take over: 10 s and 15 s by default. */
  private readonly holdMilliseconds: number;
  private readonly retryMilliseconds: number;

  constructor(
    private readonly client: ClusterClient,
    private readonly options: ElectionOptions,
  ) {
    this.holdMilliseconds = (options.leaseSeconds * 1000 * 2) / 3;
    this.retryMilliseconds = this.holdMilliseconds / 5;
  }

  /** Runs until the signal aborts. */
  async campaign(signal: AbortSignal): Promise<never> {
    try {
      for (;;) {
        await this.round(signal);
        await pause(this.retryMilliseconds, signal);
      }
    } finally {
      clearTimeout(this.expiry);
    }
  }

  /** Lets a successor start without waiting. Call it once nothing writes any more. */
  async release(): Promise<void> {
    if (this.held === undefined) return;
    const call = { retries: 0, timeoutMilliseconds: releaseMilliseconds };
    try {
      // A renewal may have been under way when we stopped, so the copy that we hold may be old.
      const lease = await this.client.get(builtIn.leases, this.held.metadata, call);
      if (lease === undefined || holderOf(lease) !== this.options.identity) return;
      const released = withSpec(lease, { holderIdentity: '', leaseDurationSeconds: 1 });
      await this.client.replace(builtIn.leases, released, call);
    } catch (error) {
      logFailure(this.options.log, { lease: this.options.name }, error);
    }
  }

  private async round(signal: AbortSignal): Promise<void> {
    const began = performance.now();
    try {
      this.held = await this.claim(signal);
      clearTimeout(this.expiry);
      if (this.held === undefined) {
        this.become({ role: 'follower' });
        return;
      }
      const left = began + this.holdMilliseconds - performance.now();
      const reason = 'The Lease could not be renewed in time. Check that the API server answers.';
      if (left <= 0) {
        this.become({ role: 'cut-off', reason });
        return;
      }
      this.expiry = setTimeout(() => this.become({ role: 'cut-off', reason }), left);
      this.become({ role: 'leader' });
    } catch (error) {
      signal.throwIfAborted();
      // A rival wrote first, and the next round tells who. A leader holds on until its expiry.
      const lostRace = hasProblem(error, 'conflict', 'already-exists');
      if (lostRace || this.standing.role === 'leader') return;
      this.become({ role: 'cut-off', reason: messageOf(error) });
    }
  }

  /** Gives the Lease if it is now ours. */
  private async claim(signal: AbortSignal): Promise<LiveObject | undefined> {
    const { name, namespace, identity, leaseSeconds } = this.options;
    const call = { signal, retries: 0, timeoutMilliseconds: this.holdMilliseconds / 2 };
    const lease = await this.client.get(builtIn.leases, { name, namespace }, call);
    // The API wants microseconds.
    const now = new Date().toISOString().replace('Z', '000Z');
    const ours = { holderIdentity: identity, leaseDurationSeconds: leaseSeconds, renewTime: now };
    if (lease === undefined) {
      const { apiVersion, kind } = builtIn.leases;
      const spec = { ...ours, acquireTime: now, leaseTransitions: 0 };
      const created = { apiVersion, kind, metadata: { name, namespace }, spec };
      return this.client.create(builtIn.leases, created, call);
    }
    if (holderOf(lease) === identity) {
      return this.client.replace(builtIn.leases, withSpec(lease, ours), call);
    }
    if (this.isStillHeld(lease)) return undefined;
    const leaseTransitions = (numberAt(lease, ['spec', 'leaseTransitions']) ?? 0) + 1;
    const taken = withSpec(lease, { ...ours, acquireTime: now, leaseTransitions });
    return this.client.replace(builtIn.leases, taken, call);
  }

  private isStillHeld(lease: LiveObject): boolean {
    if (holderOf(lease) === '') return false;
    const version = lease.metadata.resourceVersion;
    if (version !== this.seen.version) this.seen = { version, at: performance.now() };
    const seconds = numberAt(lease, ['spec', 'leaseDurationSeconds']) ?? this.options.leaseSeconds;
    return performance.now() - this.seen.at < seconds * 1000;
  }

  private become(standing: Standing): void {
    this.standing = standing;
    this.options.onChange();
  }
}

function holderOf(lease: LiveObject): string {
  return textAt(lease, ['spec', 'holderIdentity']) ?? '';
}

function withSpec(lease: LiveObject, changes: object): LiveObject {
  return { ...lease, spec: { ...(isObject(lease.spec) ? lease.spec : {}), ...changes } };
}
