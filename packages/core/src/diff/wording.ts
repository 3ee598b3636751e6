import { count } from '../model/index.js';
import { type PoolChange, poolChanges, type PoolDiff } from './types.js';
import { mayRestart } from './upstream.js';

interface InEnvironment {
  readonly pools: readonly PoolDiff[];
  readonly environment?: string | undefined;
}

const verbs: Readonly<Record<PoolChange, readonly [one: string, many: string]>> = {
  create: ['is created', 'are created'],
  delete: ['is removed', 'are removed'],
  restart: ['restarts', 'restart'],
  scale: ['scales', 'scale'],
  update: ['is updated in place', 'are updated in place'],
  none: ['is unchanged', 'are unchanged'],
};

export function verbFor(change: PoolChange, amount: number): string {
  return verbs[change][amount === 1 ? 0 : 1];
}

/**
 * Such as "300 pools restart, 1 scales." Where several workloads change in one pool, it counts
 * those: "600 workloads restart, in 300 pools."
 */
export function headline(diffs: readonly InEnvironment[]): string {
  const unsure = diffs.flatMap(({ pools }) => pools.filter(({ note }) => note === mayRestart));
  const caveat = unsure.length > 0 ? ` ${count(unsure.length, 'workload')} may still restart.` : '';
  return certainChanges(diffs) + caveat;
}

function certainChanges(diffs: readonly InEnvironment[]): string {
  const changed = diffs.flatMap(({ pools, environment = '' }) =>
    pools
      .filter(({ change }) => change !== 'none')
      .map(({ pool, change, claims }) => ({ place: `${environment}/${pool}`, change, claims })),
  );
  if (changed.length === 0) return "No pool's workload changes.";
  const poolsAmong = (some: typeof changed): number => new Set(some.map(({ place }) => place)).size;
  const pools = poolsAmong(changed);
  const isOneEach = pools === changed.length;
  const phrases: string[] = [];
  for (const change of poolChanges) {
    const amount = changed.filter((one) => one.change === change).length;
    if (amount === 0) continue;
    const subject = phrases.length === 0 ? count(amount, isOneEach ? 'pool' : 'workload') : amount;
    phrases.push(`${subject} ${verbFor(change, amount)}`);
  }
  if (!isOneEach) phrases.push(`in ${count(pools, 'pool')}`);
  const claims = (['deleted', 'replaced'] as const).flatMap((fate) => {
    const amount = poolsAmong(changed.filter(({ claims }) => claims === fate));
    return amount > 0 ? [` Volume claims are ${fates[fate]} in ${count(amount, 'pool')}.`] : [];
  });
  return `${phrases.join(', ')}.${claims.join('')}`;
}

const fates = { deleted: 'deleted', replaced: 'replaced by new, empty ones' };

const claimNotes = {
  deleted: 'Volume claims are deleted, and their data with them.',
  replaced:
    'New StatefulSets get new volume claims, which are empty. Copy the data over before you delete the old ones.',
};

/** What there is to say about a pool besides its change. */
export function noteOf({ note, claims }: PoolDiff): string | undefined {
  return claims ? [note, claimNotes[claims]].filter(Boolean).join(' ') : note;
}
