import { readdirSync, realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import type { FileSystem } from '../file-system.js';
import { type SettingsReader, settingsReader } from '../settings/project-settings.js';
import { absolutePath, displayPath } from './paths.js';
import { readTextFile } from './read.js';

export const disk: FileSystem = {
  read: (path) => readTextFile(path).text,
  list: (folder) =>
    (unlessRefused(() => readdirSync(folder, { withFileTypes: true })) ?? [])
      .sort((left, right) => (left.name < right.name ? -1 : 1))
      .map((entry) => ({ path: posix.join(folder, entry.name), isFolder: entry.isDirectory() })),
  typeOf(path) {
    const stats = unlessRefused(() => statSync(path, { throwIfNoEntry: false }));
    if (stats?.isDirectory()) return 'folder';
    return stats && (stats.isFile() ? 'file' : 'stream');
  },
  realPath: (path) => absolutePath(unlessRefused(() => realpathSync.native(path)) ?? path),
};

export const readSettingsFile: SettingsReader = settingsReader(disk, displayPath);

/** What the system refuses is reported if it is input, and counts as absent otherwise. */
function unlessRefused<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}
