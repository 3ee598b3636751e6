// Health in words, for the terminal and the editor alike.
import { count, cutShort, groupBy, joinWords } from '@yurt-toolkit/core/model';
import type { PoolHealth, ResourceHealth, Version } from './health.js';
import { countStandings, versionsIn } from './standing.js';

const mostDriftPaths = 5;
const pausedPath = 'spec.paused';

/** Such as "190/200 pools ready, 10 offline". An offline pool does not count as ready. */
export function describeTally({ tally, pools }: ResourceHealth): string {
  const { ready, offline } = countStandings(pools);
  const counted = `${tally.unit === 'pools' ? ready : tally.ready}/${tally.total} ${tally.unit} ready`;
  if (offline === 0) return counted;
  return `${counted}, ${tally.unit === 'pools' ? offline : count(offline, 'pool')} offline`;
}

export function imagesIn(pool: PoolHealth): string {
  return [...new Set(versionsIn(pool).flatMap(({ images }) => images))].join();
}

export function podCounts(workload: NonNullable<PoolHealth['workload']>): string[] {
  const { readyReplicas, updatedReplicas, replicas } = workload;
  // Old pods stay ready until their successors are.
  const surplus = readyReplicas > replicas ? `, ${readyReplicas - replicas} yet to stop` : '';
  const ready = Math.min(readyReplicas, replicas);
  return [`${ready}/${replicas} ready`, `${updatedReplicas} updated${surplus}`];
}

/** `example` names the pool if it stands for others, whose reasons are only much the same. */
export function notesOn(pool: PoolHealth, example?: string): string[] {
  const { offline, reason } = pool;
  // Why an offline pool's new pods do not start needs no telling.
  const why = offline
    ? 'No node is ready, so this is the last report.'
    : reason && `${example ? `In ${example}: ` : ''}${reason}`;
  const notes = [why, describeGap(pool), describePause(pool), ...describeDrift(pool)];
  return notes.filter((note) => note !== undefined);
}

/** Names only the images that differ, or else the revisions. */
function describeGap({ behind, running, wanted, workload }: PoolHealth): string | undefined {
  if (!behind || wanted === undefined) return undefined;
  const versions: readonly Version[] = running ?? (workload ? [workload] : []);
  const old = new Set(versions.flatMap(({ images }) => images));
  const lacking = wanted.images.filter(
    (one) => !versions.every(({ images }) => images.includes(one)),
  );
  const surplus = [...old].filter((image) => !wanted.images.includes(image));
  if (versions.length === 0) return `Runs nothing, should run ${wanted.images.join(', ')}.`;
  if (surplus.length + lacking.length > 0) {
    const isSwap = surplus.length > 0 && lacking.length > 0;
    const [from, to] = isSwap ? [surplus, lacking] : [[...old], wanted.images];
    return `Runs ${from.join(', ')}, should run ${to.join(', ')}.`;
  }
  const revisions = versions.flatMap(({ revision }) => revision ?? []);
  const others = revisions.filter((revision) => revision !== wanted.revision);
  if (others.length === 0 || wanted.revision === undefined) return 'Some pods are not updated.';
  return `Runs revision ${others.join(', ')}, should run ${wanted.revision}.`;
}

function describePause({ workload, drift }: PoolHealth): string | undefined {
  if (!workload?.paused) return undefined;
  return drift?.some(({ path }) => path === pausedPath)
    ? 'Drift: paused by hand, so it takes no update. Use "kubectl rollout resume" on its Deployment.'
    : 'Its Deployment is paused, so it takes no update.';
}

function describeDrift({ drift = [] }: PoolHealth): string[] {
  const edits = drift.filter(({ path }) => path !== pausedPath);
  const groups = groupBy(edits, ({ manager, change }) => [
    change === 'removed' ? 'the workload lacks' : `${manager} ${change}`,
  ]);
  return [...groups].map(([deed, own]) => {
    const paths = cutShort(own, mostDriftPaths, ({ path }) =>
      path.replace(/^spec\.template\.spec\./, ''),
    );
    return `Drift: ${deed} ${joinWords(paths, 'and')}.`;
  });
}
