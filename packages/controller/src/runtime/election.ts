import {
  type CallOptions,
  type ClusterClient,
  hasProblem,
  holderOf,
  leaseName,
  messageOf,
  pause,
} from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Changes } from './changes.js';
import { LeaseWatch } from './lease-watch.js';
import { type Candidate, isClaimedBy, leading, Leases } from './leases.js';
import { logFailure, type Logger } from './logger.js';

export interface ElectionOptions extends Candidate {
  /** What this copy would do if no other did: run controllers, and register the webhooks. */
  readonly duties: () => readonly string[];
  /** Told, at once, whenever the state of a duty may have changed. */
  readonly changes: Changes;
  readonly log: Logger;
}

/** This copy's part in one duty. */
export type ElectionState =
  | { readonly role: 'unknown' | 'leader' }
  | { readonly role: 'follower'; readonly lease: LiveObject }
  | { readonly role: 'cut-off'; readonly reason: string };

const releaseCall: CallOptions = { retries: 0, timeoutMilliseconds: 2000 };
const tooLate = 'The Lease could not be renewed in time. Check that the API server answers.';

/**
 * Gives each duty to one copy in the whole cluster. A copy first writes its claim, then reads the
 * Leases of all namespaces, and acts only if no other claims the same. Of two copies that claim at
 * once, at least one therefore sees the other.
 */
export class Election {
  private held: readonly string[] = [];
  private heldUntil = 0;
  private expiry: NodeJS.Timeout | undefined;
  private failure: string | undefined;
  private hasClaimed = false;
  /** The live Leases of other copies. */
  private rivals: readonly LiveObject[] = [];
  /** When each duty was first seen to be unclaimed. */
  private freeSince = new Map<string, number>();
  private readonly leases: Leases;
  private readonly watch = new LeaseWatch();
  /** A leader gives up well before any rival may take over: 10 s and 15 s by default. */
  private readonly holdMilliseconds: number;
  private readonly roundMilliseconds: number;

  constructor(
    client: ClusterClient,
    private readonly options: ElectionOptions,
  ) {
    this.leases = new Leases(client, options);
    this.holdMilliseconds = (options.leaseSeconds * 1000 * 2) / 3;
    this.roundMilliseconds = this.holdMilliseconds / 5;
  }

  get isLeader(): boolean {
    return this.held.includes(leading);
  }

  stateOf(duty: string): ElectionState {
    if (this.held.includes(duty)) return { role: 'leader' };
    if (this.failure !== undefined) return { role: 'cut-off', reason: this.failure };
    const lease = this.rivalFor(duty);
    return lease ? { role: 'follower', lease } : { role: 'unknown' };
  }

  /** Runs until the signal aborts. */
  async campaign(signal: AbortSignal): Promise<never> {
    try {
      for (;;) {
        await this.round(signal);
        // The pauses vary, so that two copies which made way for each other do not do so again.
        await pause(this.roundMilliseconds * (0.5 + Math.random() / 2), signal);
      }
    } finally {
      clearTimeout(this.expiry);
    }
  }

  /** Lets the next leader start without waiting. Call it once nothing writes any more. */
  async release(): Promise<void> {
    if (!this.hasClaimed) return;
    try {
      await this.leases.write([], await this.leases.read(releaseCall), releaseCall);
    } catch (error) {
      logFailure(this.options.log, { lease: leaseName }, error);
    }
  }

  private async round(signal: AbortSignal): Promise<void> {
    const began = performance.now();
    const call = { signal, retries: 0, timeoutMilliseconds: this.holdMilliseconds / 2 };
    try {
      const leases = await this.survey(call);
      const claims = this.chooseClaims();
      // What is given up must stop before the Lease says so.
      this.hold(this.held.filter((duty) => claims.includes(duty)));
      this.hasClaimed ||= claims.length > 0;
      await this.leases.write(claims, leases, call);
      // No rival can have taken what was renewed in time.
      const kept = performance.now() < this.heldUntil ? this.held : [];
      if (claims.some((duty) => !kept.includes(duty))) await this.survey(call);
      this.confirm(
        claims.filter((duty) => !this.rivalFor(duty)),
        began + this.holdMilliseconds,
      );
    } catch (error) {
      signal.throwIfAborted();
      // A rival wrote first, and the next round tells who. A leader holds on until its expiry.
      if (hasProblem(error, 'conflict', 'already-exists') || this.held.length > 0) return;
      this.cutOff(messageOf(error));
    }
  }

  private async survey(call: CallOptions): Promise<LiveObject[]> {
    const leases = await this.leases.read(call);
    const live = this.watch.liveAmong(leases);
    this.rivals = live.filter((lease) => holderOf(lease) !== this.options.identity);
    return leases;
  }

  private rivalFor(duty: string): LiveObject | undefined {
    return this.rivals.find((lease) => isClaimedBy(lease, duty));
  }

  /** The leader has the first choice: another copy takes what it leaves for two rounds. */
  private chooseClaims(): string[] {
    const now = performance.now();
    const free = [leading, ...this.options.duties()].filter((duty) => !this.rivalFor(duty));
    this.freeSince = new Map(free.map((duty) => [duty, this.freeSince.get(duty) ?? now]));
    if (free.includes(leading)) return free;
    return [...this.freeSince]
      .filter(
        ([duty, since]) => this.held.includes(duty) || now - since > 2 * this.roundMilliseconds,
      )
      .map(([duty]) => duty);
  }

  private confirm(duties: readonly string[], heldUntil: number): void {
    clearTimeout(this.expiry);
    if (duties.length > 0) {
      const left = heldUntil - performance.now();
      if (left <= 0) {
        this.cutOff(tooLate);
        return;
      }
      this.heldUntil = heldUntil;
      this.expiry = setTimeout(() => this.cutOff(tooLate), left);
    }
    this.failure = undefined;
    this.hold(duties);
  }

  private cutOff(reason: string): void {
    this.failure = reason;
    this.hold([]);
  }

  private hold(duties: readonly string[]): void {
    this.held = duties;
    this.options.changes.announce();
  }
}
