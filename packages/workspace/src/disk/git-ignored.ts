import { join, lineage } from '../paths.js';
import { git } from './git.js';
import { absolutePath } from './paths.js';

/**
 * The untracked files and folders below `folder` that Git ignores. There are none outside a
 * repository, without Git, or in a folder that is ignored itself, since that one was asked for.
 */
export function ignoredByGit(folder: string): string[] {
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const names = git(folder, list)?.toString().split('\0').filter(Boolean) ?? [];
  return names.includes('./') ? [] : names.map((name) => absolutePath(join(folder, name)));
}

/** What a search for deployers passes over: all that Git ignores, unless it holds a wanted file. */
export function leftOutUnder(
  tops: readonly string[],
  wanted: readonly string[],
  ignoredUnder: (top: string) => string[] = ignoredByGit,
): Set<string> {
  const kept = new Set(wanted.flatMap(lineage));
  return new Set(
    [...new Set(tops)].flatMap((top) => ignoredUnder(top)).filter((path) => !kept.has(path)),
  );
}
