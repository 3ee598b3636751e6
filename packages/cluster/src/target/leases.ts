import { fieldsOf, type LiveObject } from '@yurt-toolkit/core/live';
import { numberAt, ownValue, textAt } from '@yurt-toolkit/core/model';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import type { CallOptions } from '../connection/transport.js';
import { ifReadable } from '../errors/errors.js';

/** The Lease of the embedded controller's leader. */
export const leaseName = 'yurt-toolkit';

/** The binary's default, the chart's from 1.4, and that of 0.6. */
export const upstreamLeaseNames = ['yurt-manager', 'cloud-yurt-manager', 'yurt-app-manager'];

const claimsAnnotation = 'yurt-toolkit/runs';
/** Version 0.1.0 takes a Lease over without touching its annotations, so they name their author. */
const claimantAnnotation = 'yurt-toolkit/runs-in';

/** A Lease lapses for a moment whenever replicas hand over. */
const graceSeconds = 15;
const abandonedMilliseconds = 10 * 60_000;

/** The Leases of all namespaces, without the nodes' heartbeats. */
export function listLeases(client: ClusterClient, call: CallOptions = {}): Promise<LiveObject[]> {
  const fieldSelector = 'metadata.namespace!=kube-node-lease';
  return client.list(builtIn.leases, { ...call, fieldSelector });
}

/** Looks in every namespace, else in `kube-system`. A forbidden read finds nothing. */
export async function findLeases(client: ClusterClient): Promise<readonly LiveObject[]> {
  const everywhere = await ifReadable(listLeases(client));
  if (everywhere) return everywhere;
  const reads = [leaseName, ...upstreamLeaseNames].map((name) =>
    ifReadable(client.get(builtIn.leases, { namespace: 'kube-system', name })),
  );
  return (await Promise.all(reads)).filter((lease) => lease !== undefined);
}

export function isUpstreamLease({ metadata }: LiveObject): boolean {
  return upstreamLeaseNames.includes(metadata.name);
}

/** The leader's Lease, or one for a controller that the leader does not run. */
export function isOwnLease({ metadata }: LiveObject): boolean {
  return (
    metadata.name === leaseName || ownValue(metadata.annotations, claimsAnnotation) !== undefined
  );
}

/** Empty once the Lease has been given up. */
export function holderOf(lease: LiveObject): string {
  return textAt(lease, ['spec', 'holderIdentity']) ?? '';
}

/** The annotations by which the holder of one of our Leases says what it runs. */
export function claimAnnotations(
  holder: string,
  claims: readonly string[],
): Record<string, string> {
  return { [claimsAnnotation]: claims.join(), [claimantAnnotation]: holder };
}

/** What the holder runs, or the last one ran. Undefined if it does not say. */
export function claimsOf(lease: LiveObject): string[] | undefined {
  const { annotations } = lease.metadata;
  if (!['', ownValue(annotations, claimantAnnotation)].includes(holderOf(lease))) return undefined;
  return ownValue(annotations, claimsAnnotation)?.split(',').filter(Boolean);
}

/** A holder that does not say what it runs may run anything. */
export function mayRun(lease: LiveObject, controller: string): boolean {
  return claimsOf(lease)?.includes(controller) ?? true;
}

/** By this machine's clock, which is good enough for a report but not for an election. */
export function isHeld(lease: LiveObject): boolean {
  const seconds = (numberAt(lease, ['spec', 'leaseDurationSeconds']) ?? 0) + graceSeconds;
  return holderOf(lease) !== '' && ageOf(lease) < seconds * 1000;
}

/** A Lease that its holder gave up in good order has not. */
export function hasLapsed(lease: LiveObject): boolean {
  return holderOf(lease) !== '' && !isHeld(lease);
}

export function renewedNow(lease: LiveObject): LiveObject {
  return { ...lease, spec: { ...fieldsOf(lease.spec), renewTime: new Date().toISOString() } };
}

/** Nothing deletes a Lease, so an old one may be left from an earlier installation. */
export function isAbandoned(lease: LiveObject): boolean {
  return ageOf(lease) > abandonedMilliseconds;
}

function ageOf(lease: LiveObject): number {
  return Date.now() - Date.parse(textAt(lease, ['spec', 'renewTime']) ?? '');
}
