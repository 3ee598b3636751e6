import {
  type PoolChange,
  poolChanges,
  type PoolDiff,
  type ResourceDiff,
} from '@yurt-toolkit/core/diff';
import { count, quoteSome } from '@yurt-toolkit/core/model';
import type { Workload } from '@yurt-toolkit/core/render';
import { type Colours, harmless } from '../terminal/index.js';
import { formatHunks, hunksBetween } from './unified.js';

const verbs: Readonly<Record<PoolChange, readonly [one: string, many: string]>> = {
  create: ['is created', 'are created'],
  delete: ['is removed', 'are removed'],
  restart: ['restarts', 'restart'],
  scale: ['scales', 'scale'],
  update: ['is updated in place', 'are updated in place'],
  none: ['is unchanged', 'are unchanged'],
};

/** The change to each pool's workload. Pools whose changed lines are the same share one diff. */
export function formatWorkloadDiffs({ resource, pools }: ResourceDiff, colours: Colours): string {
  const groups = new Map<string, { readonly lines: string[]; readonly names: string[] }>();
  for (const { pool, change, before, after } of pools) {
    const lines = change === 'none' ? [] : hunksBetween(shown(before), shown(after));
    if (lines.length === 0) continue;
    const edits = lines.filter((line) => /^[-+]/.test(line)).join('\n');
    const key = before && after ? edits : edits.replaceAll(pool, '');
    const group = groups.get(key) ?? { lines, names: [] };
    groups.set(key, group);
    group.names.push(pool);
  }
  return [...groups.values()]
    .map(({ lines, names: [first = '', ...others] }) => {
      const subject = `workload of ${titleOf(resource)} in pool ${first}`;
      const likewise = others.length > 0 ? `, and likewise in ${quoteSome(others)}` : '';
      return formatHunks(subject, subject + likewise, lines, colours);
    })
    .join('');
}

/** A running workload may have another name than a new one would get, and keeps it. */
function shown(workload: Workload | undefined): unknown {
  const { labels, annotations } = workload?.metadata ?? {};
  return workload && { ...workload, metadata: { labels, annotations } };
}

/** Names every pool that changes, and ends with a line such as "300 pools restart, 1 scales". */
export function formatPoolSummary(diffs: readonly ResourceDiff[], colours: Colours): string {
  const lines = diffs.flatMap(({ resource, pools }) => {
    const rows = poolChanges.flatMap((change) => rowsFor(change, pools));
    return rows.length > 0 ? [colours.bold(harmless(titleOf(resource))), ...rows] : [];
  });
  const all = diffs.flatMap(({ pools }) => pools);
  return `${[...lines, colours.bold(headline(all))].join('\n')}\n`;
}

function rowsFor(change: PoolChange, all: readonly PoolDiff[]): string[] {
  const pools = all.filter((pool) => pool.change === change && (change !== 'none' || pool.note));
  return [...new Set(pools.map(({ note }) => note))].flatMap((note) => {
    const names = pools.filter((pool) => pool.note === note).map(nameWithScale);
    const row = harmless(`  ${change.padEnd(8)} ${names.join(', ')}`);
    return note === undefined ? [row] : [row, `${' '.repeat(11)}${note}`];
  });
}

function nameWithScale({ pool, change, before, after }: PoolDiff): string {
  const [from, to] = [before?.spec?.replicas, after?.spec?.replicas];
  if (!before || !after || from === to || change === 'none') return pool;
  return `${pool} (${from ?? 'unset'} to ${to ?? 'unset'} replicas)`;
}

function headline(pools: readonly PoolDiff[]): string {
  const phrases: string[] = [];
  for (const change of poolChanges) {
    const amount = pools.filter((pool) => pool.change === change).length;
    if (amount === 0 || change === 'none') continue;
    const subject = phrases.length === 0 ? count(amount, 'pool') : String(amount);
    phrases.push(`${subject} ${verbs[change][amount === 1 ? 0 : 1]}`);
  }
  return phrases.length > 0 ? `${phrases.join(', ')}.` : "No pool's workload changes.";
}

function titleOf({ kind, metadata: { namespace, name = '' } }: ResourceDiff['resource']): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}
