import { noteOf, type PoolChange, poolChanges, type PoolDiff } from '@yurt-toolkit/core/diff';
import type { Workload } from '@yurt-toolkit/core/kinds';
import { isList, isObject } from '@yurt-toolkit/core/model';
import { hunksBetween } from './unified.js';

/** Pools of one resource to which the same thing happens. */
export interface PoolGroup {
  readonly change: PoolChange;
  readonly note: string | undefined;
  readonly pools: PoolDiff[];
  /** The change to the first pool's workload, if it is shown. It is slow, and may not fit. */
  readonly hunks: (() => string[]) | undefined;
}

/**
 * Groups pools whose workloads change alike, but for each one's own name. A workload that is created
 * or deleted is shown only `inFull`, since it would bury the rest.
 */
export function groupPools(pools: readonly PoolDiff[], { inFull = false } = {}): PoolGroup[] {
  const groups = new Map<string, PoolGroup>();
  for (const diff of pools) {
    const { pool, change } = diff;
    const note = noteOf(diff);
    if (change === 'none' && note === undefined) continue;
    const isShown = change !== 'none' && (inFull || (diff.before && diff.after));
    const [before, after] = isShown ? [shown(diff.before), shown(diff.after)] : [];
    const edits = editsBetween(before, after);
    const key = JSON.stringify([change, note, withoutWord(edits, pool)]);
    const group = groups.get(key) ?? {
      change,
      note,
      pools: [],
      hunks: edits === '' ? undefined : () => hunksBetween(before, after),
    };
    groups.set(key, group);
    group.pools.push(diff);
  }
  const rank = ({ change }: PoolGroup): number => poolChanges.indexOf(change);
  return [...groups.values()].sort((left, right) => rank(left) - rank(right));
}

/** The values that differ, as text. This is far quicker than a diff of lines for every pool. */
function editsBetween(before: unknown, after: unknown): string {
  if (before === after) return '';
  const areAlike = (isObject(before) && isObject(after)) || (isList(before) && isList(after));
  if (!areAlike) return JSON.stringify([before, after]);
  const [old, next] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  let text = '';
  for (const key of new Set([...old.keys(), ...next.keys()])) {
    const edits = editsBetween(old.get(key), next.get(key));
    if (edits !== '') text += `${key}{${edits}}`;
  }
  return text;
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
