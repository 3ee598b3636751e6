import {
  builtIn,
  type CallOptions,
  claimAnnotations,
  type ClusterClient,
  holderOf,
  isOwnLease,
  leaseName,
  listLeases,
  mayRun,
} from '@yurt-toolkit/cluster';
import { fieldsOf, type LiveObject } from '@yurt-toolkit/core/live';
import { numberAt } from '@yurt-toolkit/core/model';

export interface Candidate {
  /** Where this copy writes its Leases. It reads those of every namespace. */
  readonly namespace: string;
  readonly identity: string;
  readonly leaseSeconds: number;
}

/** The duty of being the leader, which is claimed by holding the Lease `yurt-toolkit`. */
export const leading = 'leader';

export function isClaimedBy(lease: LiveObject, duty: string): boolean {
  return duty === leading ? lease.metadata.name === leaseName : mayRun(lease, duty);
}

/** The Leases in which the copies of this controller claim their duties. */
export class Leases {
  constructor(
    private readonly client: ClusterClient,
    private readonly candidate: Candidate,
  ) {}

  async read(call: CallOptions): Promise<LiveObject[]> {
    return (await listLeases(this.client, call)).filter(isOwnLease);
  }

  /** Claims these duties and no others. It meets a conflict if a Lease has changed since `read`. */
  async write(
    duties: readonly string[],
    read: readonly LiveObject[],
    call: CallOptions,
  ): Promise<void> {
    const { namespace, identity } = this.candidate;
    const local = read.filter(({ metadata }) => metadata.namespace === namespace);
    const wanted = byLease(duties);
    for (const [name, claims] of wanted) {
      const live = local.find(({ metadata }) => metadata.name === name);
      const lease = this.claiming(name, claims, live);
      await this.client[live ? 'replace' : 'create'](builtIn.leases, lease, call);
    }
    for (const lease of local) {
      if (holderOf(lease) !== identity || wanted.has(lease.metadata.name)) continue;
      const spec = { ...fieldsOf(lease.spec), holderIdentity: '', leaseDurationSeconds: 1 };
      const released = { ...lease, spec };
      await this.client.replace(builtIn.leases, released, call);
    }
  }

  private claiming(name: string, claims: readonly string[], live?: LiveObject): object {
    const { namespace, identity, leaseSeconds } = this.candidate;
    const annotations = { ...live?.metadata.annotations, ...claimAnnotations(identity, claims) };
    const metadata = { ...live?.metadata, namespace, name, annotations };
    // The API wants microseconds.
    const now = new Date().toISOString().replace('Z', '000Z');
    const isTakeover = live === undefined || holderOf(live) !== identity;
    const leaseTransitions = (numberAt(live, ['spec', 'leaseTransitions']) ?? -1) + 1;
    const spec = {
      ...fieldsOf(live?.spec),
      ...(isTakeover && { acquireTime: now, leaseTransitions }),
      holderIdentity: identity,
      leaseDurationSeconds: leaseSeconds,
      renewTime: now,
    };
    const { apiVersion, kind } = builtIn.leases;
    return { apiVersion, kind, metadata, spec };
  }
}

/** The leader claims all its duties in one Lease. Any other copy takes a Lease for each. */
function byLease(duties: readonly string[]): Map<string, readonly string[]> {
  return duties.includes(leading)
    ? new Map([[leaseName, duties.filter((duty) => duty !== leading)]])
    : new Map(duties.map((duty) => [`${leaseName}-${duty}`, [duty]]));
}
