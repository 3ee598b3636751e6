// Health as people read it: offline apart from the states, and alike pools together.
import { groupBy } from '@yurt-toolkit/core/model';
import type { PoolHealth, ResourceHealth, State, Verdict, Version } from './health.js';

/** A silent site is neither a success nor a failure, whatever its last report was. */
export type Standing = State | 'offline';

/** The embedded controller's reason for a `Stalled` that only repeats what the pools say. */
const repeatsPools = 'RolloutFailure';

export function isStuckForGood({ state, mayPass }: Verdict): boolean {
  return state === 'stuck' && !mayPass;
}

/** A resource's reason, unless its pools tell the same in more detail. */
export function ownReason({ reason, cause }: ResourceHealth): string | undefined {
  return cause === repeatsPools ? undefined : reason;
}

export function standingOfPool({ state, offline }: Verdict): Standing {
  return offline ? 'offline' : state;
}

/** It is `offline` if some pools are, and nothing else keeps it from being ready. */
export function standingOf(resource: ResourceHealth): Standing {
  const { state, pools } = resource;
  if (!pools.some(({ offline }) => offline)) return standingOfPool(resource);
  const standings = pools.map(standingOfPool);
  const hasReason = ownReason(resource) !== undefined;
  if (standings.includes('stuck') || (hasReason && isStuckForGood(resource))) return 'stuck';
  const isAwaited = standings.includes('progressing') || (hasReason && state !== 'ready');
  return isAwaited ? 'progressing' : 'offline';
}

export function countStandings(pools: readonly PoolHealth[]): Record<Standing, number> {
  const counts = { ready: 0, progressing: 0, stuck: 0, offline: 0 };
  for (const pool of pools) counts[standingOfPool(pool)]++;
  return counts;
}

/** Whether waiting is of no use, since someone has to act on it or on one of its pools. */
function needsRepair(resource: ResourceHealth): boolean {
  // While its controller has yet to act, the pools show the faults of the spec before.
  if (ownReason(resource) !== undefined) return isStuckForGood(resource);
  return resource.pools.some(isStuckForGood);
}

/** Whether there is nothing to tell of a pool but its version. */
export function isWell(pool: PoolHealth): boolean {
  const { reason, behind, drift, workload } = pool;
  return standingOfPool(pool) === 'ready' && !(reason ?? behind ?? drift ?? workload?.paused);
}

/** Without what is well. The tally stays that of all its pools. */
export function problemsOf(resource: ResourceHealth): ResourceHealth | undefined {
  const pools = resource.pools.filter((pool) => !isWell(pool));
  return resource.state === 'ready' && pools.length === 0 ? undefined : { ...resource, pools };
}

/** A resource as far as it concerns some of its pools. */
export function withinPools(whole: ResourceHealth, names: ReadonlySet<string>): ResourceHealth {
  const { apiVersion, kind, namespace, name, revision, reason, cause, mayPass } = whole;
  const pools = whole.pools.filter((pool) => names.has(pool.name));
  const ready = pools.filter(({ state }) => state === 'ready').length;
  const tally = { unit: 'pools', ready, total: pools.length } as const;
  const part = { apiVersion, kind, namespace, name, revision, tally, pools };
  if (ready === pools.length) return { ...part, state: 'ready' };
  const isStuck = pools.some(({ state }) => state === 'stuck');
  return { ...part, state: isStuck ? 'stuck' : 'progressing', reason, cause, mayPass };
}

/** What a pool's pods run or, where none has started or RBAC hides them, what its workload says. */
export function versionsIn({ running = [], workload, wanted }: PoolHealth): readonly Version[] {
  if (running.length > 0) return running;
  return [workload ?? wanted].filter((version) => version !== undefined);
}

export type PoolGroup = readonly [PoolHealth, ...PoolHealth[]];

const gravestFirst: readonly Standing[] = ['stuck', 'progressing', 'offline', 'ready'];

/** Pools that are well share a group with those of their images, and others with those of their cause. */
export function groupPools(pools: readonly PoolHealth[]): PoolGroup[] {
  const rank = ([pool]: PoolGroup): number =>
    isWell(pool) ? gravestFirst.length : gravestFirst.indexOf(standingOfPool(pool));
  return [...groupBy(pools, (pool) => [likenessOf(pool)]).values()].sort(
    (a, b) => rank(a) - rank(b) || b.length - a.length,
  );
}

function likenessOf(pool: PoolHealth): string {
  const { offline, behind, wanted, drift, workload, running } = pool;
  const images = [...new Set(versionsIn(pool).map((version) => version.images.join()))].sort();
  const cause = offline ? '' : (pool.cause ?? reasonWithoutNames(pool));
  const gap = behind && [wanted?.images, running?.length === 0];
  return JSON.stringify([standingOfPool(pool), cause, images, gap, drift, workload?.paused]);
}

/** One cause reads differently in each pool: it names the pool, a pod or an address, or counts nodes. */
function reasonWithoutNames({ name, workload, reason = '' }: PoolHealth): string {
  return reason.replaceAll(/[\w.-]+/g, (word) => {
    const isOwn = word === name || (workload !== undefined && word.startsWith(workload.name));
    return isOwn ? '' : word.replaceAll(/\d+/g, '');
  });
}

/** `ready-but-offline`: ready in every pool that is not offline. */
export type Outcome = 'ready' | 'ready-but-offline' | 'needs-repair' | 'under-way';

/** Where a rollout stands, for whoever waits for it. */
export function outcomeOf(resources: readonly ResourceHealth[]): Outcome {
  if (resources.every(({ state }) => state === 'ready')) return 'ready';
  if (resources.some(needsRepair)) return 'needs-repair';
  const isDone = resources.map(standingOf).every((one) => one === 'ready' || one === 'offline');
  return isDone ? 'ready-but-offline' : 'under-way';
}
