import { holderOf } from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { numberAt } from '@yurt-toolkit/core/model';

const usualLeaseSeconds = 15;

interface Observation {
  readonly version: string;
  /** By `performance.now()`. */
  readonly at: number;
}

/** Tells live Leases from dead ones by whether they change. The times in them may be wrong. */
export class LeaseWatch {
  private observations = new Map<string, Observation>();

  /** `isOld` picks the Leases that count only once they have been seen to change. */
  constructor(private readonly isOld: (lease: LiveObject) => boolean = () => false) {}

  /** Those that have a holder, and have not stayed the same for their whole duration. */
  liveAmong(leases: readonly LiveObject[]): LiveObject[] {
    const now = performance.now();
    const earlier = this.observations;
    this.observations = new Map();
    return leases.filter((lease) => {
      const { uid, resourceVersion: version } = lease.metadata;
      const last = earlier.get(uid);
      const at = last === undefined && this.isOld(lease) ? -Infinity : now;
      const observation = last?.version === version ? last : { version, at };
      this.observations.set(uid, observation);
      const seconds = numberAt(lease, ['spec', 'leaseDurationSeconds']) ?? usualLeaseSeconds;
      return holderOf(lease) !== '' && now - observation.at < seconds * 1000;
    });
  }
}
