import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { UserError } from '@yurt-toolkit/core/model';
import { isForeign, isManifestName } from '../file-system.js';
import type { ProjectSettings } from '../settings/project-settings.js';
import { isSettingsFile } from '../settings/settings-file.js';
import { fileError } from './file-errors.js';
import { ignoredByGit } from './git-ignored.js';
import { absolutePath } from './paths.js';

export interface FoundFile {
  readonly path: string;
  /** A pipe or a device, which can be read only once. */
  readonly isStream: boolean;
}

export interface SearchOptions {
  readonly settings: ProjectSettings;
  readonly recursive?: boolean;
  /** Takes a file that is asked for by name even where the settings ignore it. */
  readonly keepNamed?: boolean;
  /** For judging a repository. What is applied must be whole, with its untracked Secrets. */
  readonly obeysGit?: boolean | undefined;
}

/** Finds the files that paths stand for, as kubectl's `-f` does, and each of them once. */
export class FileSearch {
  /** Files and folders left out because the settings ignore them. */
  readonly ignored: string[] = [];
  /** Files and folders left out because they are untracked and Git ignores them. */
  readonly gitIgnored: string[] = [];
  /** A path that cannot be read does not stop the search. */
  readonly problems: UserError[] = [];
  private readonly passedFolders = new Map<string, string>();
  /** Real paths, so that a link, or a loop of links, leads nowhere twice. */
  private readonly visited = new Set<string>();
  private ignoredByGit = new Set<string>();

  constructor(private readonly options: SearchOptions) {}

  /** Subfolders left out because the search is not recursive. */
  get unreadFolders(): string[] {
    return [...this.passedFolders].flatMap(([real, path]) => (this.visited.has(real) ? [] : path));
  }

  /** The files at `path` that no earlier call has found, in order of name. */
  *find(path: string): Generator<FoundFile> {
    const stats = this.attempt(path, () => statSync(path));
    if (stats === undefined) return;
    if (!stats.isFile() && !stats.isDirectory()) {
      if (this.isNew(path)) yield { path, isStream: true };
      return;
    }
    const real = this.attempt(path, () => realpathSync(path));
    if (real === undefined) return;
    if (stats.isDirectory()) {
      if (this.options.obeysGit) this.ignoredByGit = new Set(ignoredByGit(real));
      yield* this.readFolder(path, real);
    } else if (!isSettingsFile(absolutePath(path)))
      yield* this.takeFile(path, real, this.options.keepNamed);
    // Naming a settings file checks it as settings, never as a manifest.
    else this.options.settings.forFile(absolutePath(path));
  }

  private *readFolder(folder: string, real: string): Generator<FoundFile> {
    if (!this.isNew(real)) return;
    const entries = this.attempt(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
    for (const entry of entries.sort((left, right) => (left.name < right.name ? -1 : 1))) {
      if (isForeign(entry.name)) continue;
      const path = join(folder, entry.name);
      if (this.ignoredByGit.has(absolutePath(join(real, entry.name)))) {
        const isWanted = entry.isDirectory() ? this.options.recursive : isManifestName(entry.name);
        if (isWanted) this.gitIgnored.push(path);
        continue;
      }
      const target = entry.isSymbolicLink()
        ? this.follow(path)
        : { type: entry, real: join(real, entry.name) };
      if (target?.type.isDirectory()) yield* this.takeSubfolder(path, target.real);
      else if (target?.type.isFile() && isManifestName(entry.name))
        yield* this.takeFile(path, target.real);
    }
  }

  private *takeSubfolder(path: string, real: string): Generator<FoundFile> {
    if (this.options.settings.ignoresFolder(absolutePath(path))) this.ignored.push(path);
    else if (this.options.recursive) yield* this.readFolder(path, real);
    else this.passedFolders.set(real, path);
  }

  private *takeFile(path: string, real: string, always = false): Generator<FoundFile> {
    if (!always && this.options.settings.ignoresFile(absolutePath(path))) this.ignored.push(path);
    else if (this.isNew(real)) yield { path, isStream: false };
  }

  /** A broken link matters only if it is named like a manifest. */
  private follow(
    link: string,
  ): { type: Pick<Dirent, 'isFile' | 'isDirectory'>; real: string } | undefined {
    try {
      return { type: statSync(link), real: realpathSync(link) };
    } catch (error) {
      if (isManifestName(link) && !this.options.settings.ignoresFile(absolutePath(link))) {
        this.problems.push(fileError('read', link, error));
      }
      return undefined;
    }
  }

  private isNew(real: string): boolean {
    if (this.visited.has(real)) return false;
    this.visited.add(real);
    return true;
  }

  private attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.problems.push(fileError('read', path, error));
      return undefined;
    }
  }
}
