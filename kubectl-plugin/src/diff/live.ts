// The pools in a diff against a cluster.
import {
  headline,
  noteOf,
  type PoolChange,
  poolChanges,
  type PoolDiff,
  type ResourceDiff,
} from '@yurt-toolkit/core/diff';
import { groupBy, quoteSome, titleOf } from '@yurt-toolkit/core/model';
import { describeStaging } from '../rollout/outline.js';
import { colours, sanitize, wrapNames } from '../terminal/index.js';
import { groupPools, scaleOf } from './groups.js';
import { formatHunks } from './unified.js';

/** The change to each pool's workload. Pools whose changed lines are the same share one diff. */
export function formatWorkloadDiffs({ resource, pools }: ResourceDiff): string {
  return groupPools(pools, { inFull: true })
    .map((group) => {
      const hunks = group.hunks?.() ?? [];
      if (hunks.length === 0) return '';
      const [first = '', ...others] = group.pools.map(({ pool }) => pool);
      const subject = `workload of ${titleOf(resource)} in pool ${first}`;
      const likewise = others.length > 0 ? `, and likewise in ${quoteSome(others)}` : '';
      return formatHunks(subject, subject + likewise, hunks);
    })
    .join('');
}

/** Names the pools that change, and ends with a line such as "300 pools restart, 1 scales". */
export function formatPoolSummary(diffs: readonly ResourceDiff[]): string {
  const lines = diffs.flatMap((diff) => {
    const { resource, pools } = diff;
    const rows = [
      ...poolChanges.flatMap((change) => rowsFor(change, pools)),
      ...describeStaging(diff, sanitize).map((line) => `  ${line}`),
    ];
    return rows.length > 0 ? [colours.bold(sanitize(titleOf(resource))), ...rows] : [];
  });
  return `${[...lines, colours.bold(headline(diffs))].join('\n')}\n`;
}

function rowsFor(change: PoolChange, all: readonly PoolDiff[]): string[] {
  const pools = all.filter((pool) => pool.change === change && (change !== 'none' || pool.note));
  return [...groupBy(pools, (pool) => [noteOf(pool)])].flatMap(([note, alike]) => {
    const [first = '', ...rest] = [...groupBy(alike, (pool) => [scaleOf(pool)])].flatMap(namesOf);
    const details = note === undefined ? rest : [...rest, sanitize(note)];
    return [`  ${change.padEnd(8)} ${first}`, ...details.map((line) => `${' '.repeat(11)}${line}`)];
  });
}

function namesOf([scale, pools]: [string | undefined, readonly PoolDiff[]]): string[] {
  const lines = wrapNames(pools.map(({ pool }) => pool));
  return scale === undefined ? lines : lines.with(-1, `${lines.at(-1) ?? ''} (${sanitize(scale)})`);
}
