import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import type { LiveObject } from '../api/objects.js';
import { numberAt, textAt } from '../api/read.js';
import type { CallOptions } from '../connection/transport.js';
import { ifReadable } from '../errors/errors.js';

/** The binary's default, the chart's from 1.4, and that of 0.6. */
const upstreamLeaseNames = ['yurt-manager', 'cloud-yurt-manager', 'yurt-app-manager'];
/** A Lease lapses for a moment whenever replicas hand over. */
const graceSeconds = 15;

/** The Leases that OpenYurt's own manager holds or once held. */
export async function findUpstreamLeases(
  client: ClusterClient,
  options: CallOptions = {},
): Promise<LiveObject[]> {
  const found = upstreamLeaseNames.map((name) => leasesNamed(client, name, options));
  return (await Promise.all(found)).flat();
}

/** Looks in every namespace, else in `kube-system`. A forbidden read finds nothing. */
export async function leasesNamed(
  client: ClusterClient,
  name: string,
  call: CallOptions = {},
): Promise<readonly LiveObject[]> {
  const options = { ...call, fieldSelector: `metadata.name=${name}` };
  const everywhere = await ifReadable(client.list(builtIn.leases, options));
  if (everywhere) return everywhere.items;
  const usual = { namespace: 'kube-system', name };
  const lease = await ifReadable(client.get(builtIn.leases, usual, call));
  return lease ? [lease] : [];
}

export function isHeld(lease: LiveObject): boolean {
  const renewed = Date.parse(textAt(lease, ['spec', 'renewTime']) ?? '');
  const seconds = (numberAt(lease, ['spec', 'leaseDurationSeconds']) ?? 0) + graceSeconds;
  return (
    Boolean(textAt(lease, ['spec', 'holderIdentity'])) && Date.now() < renewed + seconds * 1000
  );
}
