import { UserError } from '@yurt-toolkit/core/model';
import { basename, folderOf, lineage } from './paths.js';
import { isSettingsFile } from './settings/settings-file.js';

export interface FolderEntry {
  readonly path: string;
  /** False for a link to a folder, so that no walk goes round in circles. */
  readonly isFolder: boolean;
}

/** All that the model asks of the disk, of an editor's view of it, or of texts in memory. */
export interface FileSystem {
  /** Throws `UserError` if the file cannot be read. */
  read(path: string): string;
  /** In order of name. A folder that cannot be listed is empty. */
  list(folder: string): readonly FolderEntry[];
  /** Follows links. A `stream` is a pipe or a device. */
  typeOf(path: string): 'file' | 'folder' | 'stream' | undefined;
  /** The path of something that exists, without links. */
  realPath(path: string): string;
}

/** Bounds a walk whose top turns out to hold far more than a repository. */
const mostFolders = 20_000;

/** The files under a folder, the nearest first. */
export function filesUnder(
  fileSystem: FileSystem,
  top: string,
  skips: (folder: string) => boolean = () => false,
): string[] {
  const folders = [top];
  const files: string[] = [];
  for (const folder of folders) {
    for (const { path, isFolder } of fileSystem.list(folder)) {
      if (!isFolder) files.push(path);
      else if (folders.length < mostFolders && !isForeign(path) && !skips(path)) folders.push(path);
    }
  }
  return files;
}

/** Whether a file in a folder counts as a manifest. One that is named may have any extension. */
export function isManifestName(path: string): boolean {
  return /\.(ya?ml|json)$/.test(path) && !isSettingsFile(path);
}

/** Whether a folder belongs to another tool, and is never read. */
export function isForeign(folder: string): boolean {
  return ['.git', 'node_modules'].includes(basename(folder));
}

/** `texts` has each file by its absolute path. */
export function memoryFileSystem(texts: ReadonlyMap<string, string>): FileSystem {
  const folders = new Map<string, Set<string>>();
  for (const path of [...texts.keys()].flatMap(lineage).filter((one) => one !== folderOf(one))) {
    folders.set(folderOf(path), (folders.get(folderOf(path)) ?? new Set<string>()).add(path));
  }
  return {
    read(path) {
      const text = texts.get(path);
      if (text === undefined) throw new UserError(`Cannot read ${path}: it is not in the input.`);
      return text;
    },
    list: (folder) =>
      [...(folders.get(folder) ?? [])].sort().map((path) => ({ path, isFolder: !texts.has(path) })),
    typeOf(path) {
      if (texts.has(path)) return 'file';
      return folders.has(path) ? 'folder' : undefined;
    },
    realPath: (path) => path,
  };
}
