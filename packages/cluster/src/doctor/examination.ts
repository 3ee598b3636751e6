import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Settings } from '@yurt-toolkit/core/model';
import { definitions, type Runtime } from '@yurt-toolkit/schemas';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { crdNameOf } from '../api/crd-spec.js';
import { pause } from '../connection/backoff.js';
import { ClusterError, isGeneral } from '../errors/errors.js';
import { readStored } from '../install/stored.js';
import {
  findLeases,
  hasLapsed,
  isOwnLease,
  isUpstreamLease,
  listLeases,
  renewedNow,
} from '../target/leases.js';
import { findManagers } from '../target/manager.js';
import { newestServed } from '../target/served.js';
import { type Upstream, upstreamOf } from '../target/upstream.js';

/** A part of the cluster that could not be read, and why. */
export interface Unchecked {
  readonly subject: string;
  readonly reason: string;
}

/** Goes on past a read that the cluster refuses, and remembers it. */
export class Reader {
  readonly unchecked: Unchecked[] = [];

  constructor(readonly client: ClusterClient) {}

  async attempt<T>(subject: string, read: Promise<T>): Promise<T | undefined> {
    try {
      return await read;
    } catch (error) {
      if (!(error instanceof ClusterError) || isGeneral(error)) throw error;
      this.skip(subject, error.message);
      return undefined;
    }
  }

  skip(subject: string, reason: string): void {
    if (this.unchecked.some((part) => part.subject === subject)) return;
    this.unchecked.push({ subject, reason });
  }
}

/** What several checks look at. */
export interface Examination {
  readonly reader: Reader;
  readonly settings: Settings;
  /** OpenYurt's CRDs by kind. Undefined where RBAC hides them. */
  readonly crds: ReadonlyMap<string, LiveObject> | undefined;
  readonly objects: readonly LiveObject[];
  /** Whether `objects` is all that the cluster holds. */
  readonly complete: boolean;
  readonly upstream: Upstream;
  readonly leases: readonly LiveObject[];
  readonly ownLeases: readonly LiveObject[];
  /** Whether a manager or a held Lease would have been found, were there one. */
  readonly seesControllers: boolean;
}

/** Longer than any live holder, ours or OpenYurt's, leaves between two renewals. */
const renewalMilliseconds = 3000;

export async function examine(client: ClusterClient, settings: Settings): Promise<Examination> {
  const reader = new Reader(client);
  const anyManager = { fieldSelector: 'metadata.name=yurt-manager', metadataOnly: true };
  const [crds, managers, allLeases, deployments] = await Promise.all([
    reader.attempt('CRDs', readCrds(client)),
    findManagers(client),
    reader.attempt('Leases', readLeases(client)),
    reader.attempt("OpenYurt's manager", client.list(builtIn.deployments, anyManager)),
  ]);
  const leases = allLeases ?? (await findLeases(client));
  const lists = await Promise.all(
    [...(await newestServed(client))].map(([kind, served]) => {
      const crd = crds?.get(kind);
      return reader.attempt(served.plural, crd ? readStored(client, crd) : client.list(served));
    }),
  );
  return {
    reader,
    settings,
    crds,
    objects: lists.flatMap((list) => list ?? []),
    complete: !lists.includes(undefined),
    upstream: upstreamOf(managers, leases),
    leases,
    ownLeases: leases.filter(isOwnLease),
    seesControllers: allLeases !== undefined && deployments !== undefined,
  };
}

/** A Lease that looks old but still changes has a live holder, whose clock differs from ours. */
async function readLeases(client: ClusterClient): Promise<readonly LiveObject[]> {
  const first = await listLeases(client);
  const suspects = first
    .filter((lease) => isOwnLease(lease) || isUpstreamLease(lease))
    .filter(hasLapsed);
  if (suspects.length === 0) return first;
  await pause(renewalMilliseconds);
  const versions = new Set(first.map(({ metadata }) => metadata.resourceVersion));
  return (await listLeases(client)).map((lease) =>
    versions.has(lease.metadata.resourceVersion) ? lease : renewedNow(lease),
  );
}

/** Each by name, since a cluster's other CRDs may be huge. */
async function readCrds(client: ClusterClient): Promise<Map<string, LiveObject>> {
  const found = await Promise.all(
    [...new Set(definitions.map(({ kind }) => kind))].map(async (kind) => {
      const crd = await client.get(builtIn.crds, { name: crdNameOf(kind) });
      return crd ? [[kind, crd] as const] : [];
    }),
  );
  return new Map(found.flat());
}

/** The settings that would hold if one runtime ran every kind. */
export function settingsUnder(openyurt: Runtime, { settings }: Examination): Settings {
  return { ...settings, openyurt, openyurtByKind: {} };
}

export function subjectOfCrd(kind: string): string {
  return `CRD ${crdNameOf(kind)}`;
}
