import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Settings } from '@yurt-toolkit/core/model';
import type { ClusterClient } from '../api/client.js';
import { pause } from '../connection/backoff.js';
import { hasProblem } from '../errors/errors.js';
import type { Address } from '../facts/live-objects.js';
import { newestServed } from '../target/served.js';
import { assess, hasHealth } from './assess.js';
import { Evidence } from './evidence.js';
import type { Selection } from './feeds.js';
import { progressing, type ResourceHealth } from './health.js';
import { readSnapshot } from './snapshot.js';
import { withinPools } from './standing.js';

const shortestInterval = 500;
const passingProblems = ['unreachable', 'interrupted', 'timeout', 'throttled', 'server'] as const;

export interface WaitTarget extends Address {
  /** Set if only these of its pools count. Such a resource may be yet to be made. */
  readonly pools?: ReadonlySet<string>;
}

export interface PollOptions {
  readonly settings: Settings;
  /** As for `Evidence`. */
  readonly outdated?: ReadonlyMap<string, number>;
  readonly signal: AbortSignal;
}

/** Whether applying it starts a rollout. A NodePool has none of its own. */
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
  awaited: readonly WaitTarget[],
  { settings, outdated, signal }: PollOptions,
): AsyncGenerator<ResourceHealth[]> {
  const selection = await selectionOf(client, awaited);
  for (;;) {
    const start = Date.now();
    try {
      const snapshot = await readSnapshot(client, selection, signal);
      const all = assess(new Evidence(snapshot, settings, outdated), selection);
      const found = new Map(all.map((health) => [keyOf(health.kind, health), health]));
      yield awaited.flatMap(
        (each) => partOf(each, found.get(keyOf(each.resource.kind, each))) ?? [],
      );
    } catch (error) {
      if (signal.aborted) return;
      if (!hasProblem(error, ...passingProblems)) throw error;
    }
    // On a large fleet, rest for longer than reading took.
    const interval = Math.max(shortestInterval, Math.min(2 * (Date.now() - start), 10_000));
    await pause(interval, signal).catch(() => undefined);
    if (signal.aborted) return;
  }
}

function partOf(
  { resource: { apiVersion, kind }, namespace, name, pools: names }: WaitTarget,
  whole: ResourceHealth | undefined,
): ResourceHealth | undefined {
  if (names === undefined) return whole;
  if (whole !== undefined) return withinPools(whole, names);
  const tally = { unit: 'pools', ready: 0, total: 0 } as const;
  const absent = progressing('It does not exist yet.');
  return { apiVersion, kind, namespace, name, tally, pools: [], ...absent };
}

function keyOf(kind: string, { namespace = '', name }: Omit<Address, 'resource'>): string {
  return `${kind}/${namespace}/${name}`;
}

async function selectionOf(
  client: ClusterClient,
  addresses: readonly Address[],
): Promise<Selection> {
  const newest: ReadonlyMap<string, Address['resource']> = await newestServed(client);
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
