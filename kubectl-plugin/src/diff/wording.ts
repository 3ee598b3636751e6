import { isRemoval, type PoolChange, poolChanges, type PoolDiff } from '@yurt-toolkit/core/diff';
import { describeRelease, holdCauses } from '@yurt-toolkit/core/live';
import { count, type Diagnostic, quoteSome } from '@yurt-toolkit/core/model';
import { withEnvironment, titleOf } from '@yurt-toolkit/workspace/comparison';
import { reportedPath } from '../reporters/reporter.js';
import { changesPools, type Comparison } from './comparison.js';
import { unreadSettings } from './settings.js';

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
export function headline(diffs: Comparison['resources']): string {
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

const unguarded =
  '"kubectl yurt apply" asks for --allow-removal, but OpenYurt does not hold it if another tool applies it.';

/** What will not happen by itself. */
export function notesOf(comparison: Comparison): string[] {
  const { resources, leftBehind } = comparison;
  const holds = resources.flatMap((diff) => {
    const { hold, resource, pools, target } = diff;
    if (hold === undefined || !pools.some(isRemoval)) return [];
    const title = withEnvironment(titleOf(resource), diff);
    const cause = `The removal in ${title} needs confirming, because ${holdCauses[hold.reason]}.`;
    return `${cause} ${target.openyurt === 'embedded' ? describeRelease(hold) : unguarded}`;
  });
  const notes = [...holds, ...unreadSettings(comparison)];
  if (leftBehind.length === 0) return notes;
  return [
    `apply does not delete what has left the files: ${quoteSome(leftBehind)}. Use "kubectl delete", unless your GitOps tool prunes. Until then, it stays on the cluster with its workloads.`,
    ...notes,
  ];
}

export function leadOf(comparison: Comparison): string {
  const { resources, hasUnknownPools, illegalUpdates } = comparison;
  const { length } = illegalUpdates;
  const refusal = length > 0 ? ` ${count(length, 'update is', 'updates are')} illegal.` : '';
  const isUnknown = hasUnknownPools && !changesPools(comparison);
  return (isUnknown ? 'It is not known which pools change.' : headline(resources)) + refusal;
}

export function describeIllegal({ file, line, column, message, rule }: Diagnostic): string {
  return `${reportedPath(file)}:${line}:${column}: ${message} [${rule}]`;
}
