import { type PoolChange, poolChanges, type PoolDiff } from '@yurt-toolkit/core/diff';
import { deepEqual } from '@yurt-toolkit/core/model';
import type { Workload } from '@yurt-toolkit/core/render';
import { hunksBetween } from './unified.js';

/** Pools of one resource to which the same thing happens. */
export interface PoolGroup {
  readonly change: PoolChange;
  readonly note: string | undefined;
  readonly pools: PoolDiff[];
  /** The change to the first pool's workload. */
  readonly hunks: readonly string[];
}

/** Groups pools whose changed lines are the same, but for each one's own name. */
export function groupPools(pools: readonly PoolDiff[]): PoolGroup[] {
  const groups = new Map<string, PoolGroup>();
  for (const diff of pools) {
    const { pool, change, note } = diff;
    if (change === 'none' && note === undefined) continue;
    const hunks = hunksOf(diff);
    const edits = hunks.filter((line) => /^[-+]/.test(line)).join('\n');
    const key = JSON.stringify([change, note, withoutWord(edits, pool)]);
    const group = groups.get(key) ?? { change, note, pools: [], hunks };
    groups.set(key, group);
    group.pools.push(diff);
  }
  const rank = ({ change }: PoolGroup): number => poolChanges.indexOf(change);
  return [...groups.values()].sort((left, right) => rank(left) - rank(right));
}

function hunksOf({ change, before, after }: PoolDiff): string[] {
  if (change === 'none' || deepEqual(shown(before), shown(after))) return [];
  return hunksBetween(shown(before), shown(after));
}

/** A running workload may have another name than a new one would get, and keeps it. */
function shown(workload: Workload | undefined): unknown {
  const { labels, annotations } = workload?.metadata ?? {};
  return workload && { ...workload, metadata: { labels, annotations } };
}

function withoutWord(text: string, word: string): string {
  const isLetter = (character = ''): boolean => /[a-z0-9]/i.test(character);
  return text.replaceAll(word, (_, offset: number) =>
    isLetter(text[offset - 1]) || isLetter(text[offset + word.length]) ? word : '',
  );
}

/** The change of replicas, as in "1 to 3 replicas", if there is one. */
export function scaleOf({ change, before, after }: PoolDiff): string | undefined {
  const [from, to] = [before?.spec?.replicas, after?.spec?.replicas];
  if (!before || !after || from === to || change === 'none') return undefined;
  return `${from ?? 'unset'} to ${to ?? 'unset'} replicas`;
}

const mostNames = 10;

/** A group's pools, cut short: `a, b and 298 more (1 to 3 replicas)`. */
export function listPools({ pools }: PoolGroup, show: (text: string) => string): string {
  const names = pools.slice(0, mostNames).map(({ pool }) => show(pool));
  const rest = pools.length > mostNames ? ` and ${pools.length - mostNames} more` : '';
  const scale = pools[0] && scaleOf(pools[0]);
  return `${names.join(', ')}${rest}${scale === undefined ? '' : ` (${show(scale)})`}`;
}
