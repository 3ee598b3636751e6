import type { Settings } from '@yurt-toolkit/core/model';
import { definitions } from '@yurt-toolkit/schemas';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import type { LiveObject } from '../api/objects.js';
import { ClusterError, isGeneral } from '../errors/errors.js';
import { readStored } from '../install/stored.js';
import { findUpstream, type Upstream } from '../install/upstream.js';
import { leaseName } from '../target/detect.js';
import { leasesNamed } from '../target/leases.js';
import { newestServed } from '../target/served.js';

/** A part of the cluster that could not be read, and why. */
export interface Gap {
  readonly subject: string;
  readonly reason: string;
}

/** Goes on past a read that the cluster refuses, and remembers it. */
export class Reader {
  readonly gaps: Gap[] = [];

  constructor(readonly client: ClusterClient) {}

  async attempt<T>(subject: string, read: Promise<T>): Promise<T | undefined> {
    try {
      return await read;
    } catch (error) {
      if (!(error instanceof ClusterError) || isGeneral(error)) throw error;
      const isNew = this.gaps.every((gap) => gap.subject !== subject);
      if (isNew) this.gaps.push({ subject, reason: error.message });
      return undefined;
    }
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
  readonly ownLeases: readonly LiveObject[];
  /** Whether a manager or a held Lease would have been found, were there one. */
  readonly seesControllers: boolean;
}

/** By kind. */
export const crdNames: ReadonlyMap<string, string> = new Map(
  definitions.map(({ kind, plural, group }) => [kind, `${plural}.${group}`]),
);

export async function examine(client: ClusterClient, settings: Settings): Promise<Examination> {
  const reader = new Reader(client);
  const inSystem = { namespace: 'kube-system', metadataOnly: true };
  const [crds, upstream, ownLeases, ...lookouts] = await Promise.all([
    reader.attempt('CRDs', readCrds(client)),
    findUpstream(client),
    leasesNamed(client, leaseName),
    reader.attempt('Leases', client.list(builtIn.leases, inSystem)),
    reader.attempt("OpenYurt's manager", client.list(builtIn.deployments, inSystem)),
  ]);
  const lists = await Promise.all(
    [...(await newestServed(client))].map(([kind, served]) => {
      const crd = crds?.get(kind);
      const read = crd ? readStored(client, crd) : client.list(served).then(({ items }) => items);
      return reader.attempt(served.plural, read);
    }),
  );
  return {
    reader,
    settings,
    crds,
    objects: lists.flatMap((list) => list ?? []),
    complete: !lists.includes(undefined),
    upstream,
    ownLeases,
    seesControllers: !lookouts.includes(undefined),
  };
}

/** Each by name, since a cluster's other CRDs may be huge. */
async function readCrds(client: ClusterClient): Promise<Map<string, LiveObject>> {
  const found = await Promise.all(
    [...crdNames].map(async ([kind, name]) => {
      const crd = await client.get(builtIn.crds, { name });
      return crd ? [[kind, crd] as const] : [];
    }),
  );
  return new Map(found.flat());
}

export function subjectOfCrd(kind: string): string {
  return `CRD ${crdNames.get(kind) ?? ''}`;
}
