import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Settings } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import { pause } from '../connection/backoff.js';
import { hasProblem } from '../errors/errors.js';
import type { Address } from '../facts/live-objects.js';
import { newestServed } from '../target/served.js';
import { assess, hasHealth } from './assess.js';
import type { ResourceHealth } from './health.js';
import { readSnapshot, type Selection } from './snapshot.js';

const shortestInterval = 500;
const passingProblems = ['unreachable', 'interrupted', 'timeout', 'throttled', 'server'] as const;

/** Whether applying it starts a rollout. A NodePool's nodes come whenever they are plugged in. */
export function rollsOut({ resource }: Address): boolean {
  const isKnownGroup = /^(apps|\w+\.openyurt\.io)\//.test(resource.apiVersion);
  return isKnownGroup && hasHealth(resource.kind) && resource.kind !== 'NodePool';
}

/**
 * Yields the health of the objects again and again, until the caller leaves or the signal fires.
 * It polls, because watches of several kinds give no consistent moment at which to call it done.
 */
export async function* pollHealth(
  client: ClusterClient,
  addresses: readonly Address[],
  settings: Settings,
  signal?: AbortSignal,
): AsyncGenerator<ResourceHealth[]> {
  const selection = await selectionOf(client, addresses);
  while (!signal?.aborted) {
    const start = Date.now();
    try {
      yield assess(await readSnapshot(client, selection, signal), selection, settings);
    } catch (error) {
      if (signal?.aborted) return;
      if (!hasProblem(error, ...passingProblems)) throw error;
    }
    // On a large fleet, rest for longer than reading took.
    const interval = Math.max(shortestInterval, Math.min(2 * (Date.now() - start), 10_000));
    await pause(interval, signal).catch(() => undefined);
  }
}

async function selectionOf(
  client: ClusterClient,
  addresses: readonly Address[],
): Promise<Selection> {
  const newest: ReadonlyMap<string, Address['resource']> = await newestServed(client);
  const keyOf = (kind: string, { namespace = '', name }: Omit<Address, 'resource'>): string =>
    `${kind}/${namespace}/${name}`;
  const keys = new Set(addresses.map((address) => keyOf(address.resource.kind, address)));
  const kinds = new Map(
    addresses.map(({ resource }) => [resource.kind, newest.get(resource.kind) ?? resource]),
  );
  return {
    kinds: [...kinds.values()],
    namespaces: [...new Set(addresses.map(({ namespace }) => namespace))],
    includes: ({ kind, metadata }: LiveObject) => keys.has(keyOf(kind, metadata)),
  };
}
