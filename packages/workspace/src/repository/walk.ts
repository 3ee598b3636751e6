import { type Dirent, readdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isManifestName } from '../file-search.js';
import { isWithin } from '../paths.js';
import { isTopOfRepository } from '../surroundings.js';

/** Outside Git, how far above a kustomization its overlays are looked for. */
const levelsOutsideGit = 3;
/** Bounds the search where the top turns out to hold far more than a repository. */
const mostFolders = 20_000;

/** The folder under which the kustomizations that use `folder` are looked for. */
export function topAbove(folder: string): string {
  const above = [folder];
  for (let at = folder; dirname(at) !== at; at = dirname(at)) above.push(dirname(at));
  const top = above.find(isTopOfRepository);
  if (top !== undefined) return top;
  const isShared = (at: string): boolean => isWithin(at, homedir()) || isWithin(at, tmpdir());
  const reachable = above.filter(
    (at, level) => !isShared(at) && (level <= levelsOutsideGit || at === process.cwd()),
  );
  return reachable.at(-1) ?? folder;
}

/** Each folder at or under `top`, nearest first, with the names of its files. */
export function* foldersUnder(
  top: string,
  skips: (folder: string) => boolean = () => false,
): Generator<[folder: string, files: string[]]> {
  const folders = [top];
  for (const folder of folders) {
    const files: string[] = [];
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) files.push(entry.name);
      else if (folders.length < mostFolders && !isForeign(entry.name) && !skips(path)) {
        folders.push(path);
      }
    }
    yield [folder, files];
  }
}

export function manifestsIn(folder: string): string[] {
  const paths = entriesOf(folder).map(({ name }) => join(folder, name));
  return paths.filter(isManifestName);
}

function isForeign(name: string): boolean {
  return name === '.git' || name === 'node_modules';
}

/** A folder that cannot be listed is reported if it is input, and holds no overlay otherwise. */
function entriesOf(folder: string): Dirent[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.sort((left, right) => (left.name < right.name ? -1 : 1));
  } catch {
    return [];
  }
}
