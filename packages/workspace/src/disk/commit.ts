import { limits, UserError } from '@yurt-toolkit/core/model';
import { type FileSystem, isManifestName, memoryFileSystem } from '../file-system.js';
import { isWithin, join, lineage } from '../paths.js';
import { decodeText } from './encoding.js';
import { disk } from './file-system.js';
import { git } from './git.js';
import { absolutePath } from './paths.js';

export interface Commit {
  readonly id: string;
  /** Git's own folder, which changes with every commit. */
  readonly gitFolder: string;
}

/** The commit that is checked out. There is none without Git, or before the first one. */
export function lastCommitIn(top: string): Commit | undefined {
  const printed = git(top, ['rev-parse', '--absolute-git-dir', '--verify', 'HEAD']);
  const [gitFolder, id] = printed?.toString().split('\n') ?? [];
  return gitFolder && id ? { id, gitFolder: absolutePath(gitFolder) } : undefined;
}

/** A repository's files as a commit has them. Links, submodules and all outside it are the disk's. */
export function filesOfCommit(top: string, { id }: Commit): FileSystem {
  const objects = new Map<string, string>();
  const onDisk = new Set<string>();
  for (const entry of git(top, ['ls-tree', '-r', '-z', '-l', id])?.toString().split('\0') ?? []) {
    const [, mode, object, size, name] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(entry) ?? [];
    if (object === undefined || name === undefined || Number(size) > limits.fileBytes) continue;
    objects.set(join(top, name), object);
    if (!mode?.startsWith('100')) onDisk.add(join(top, name));
  }
  const manifests = [...objects].filter(([path]) => isManifestName(path) && !onDisk.has(path));
  const contents = readObjects(top, [...new Map(manifests).values()]);
  const committed: FileSystem = {
    ...memoryFileSystem(objects),
    read(path) {
      const object = objects.get(path);
      const bytes = object && (contents.get(object) ?? readObjects(top, [object]).get(object));
      if (!bytes) throw new UserError(`Cannot read ${path}: it is not in the last commit.`);
      return decodeText(bytes, path).text;
    },
  };
  const at = (path: string): FileSystem =>
    isWithin(top, path) && !lineage(path).some((one) => onDisk.has(one)) ? committed : disk;
  return {
    read: (path) => at(path).read(path),
    list: (folder) => at(folder).list(folder),
    typeOf: (path) => at(path).typeOf(path),
    realPath: (path) => at(path).realPath(path),
  };
}

/** Git prints `ID TYPE SIZE` on a line before each object, and `ID missing` in place of one. */
function readObjects(top: string, ids: readonly string[]): Map<string, Buffer> {
  const printed = git(top, ['cat-file', '--batch'], ids.join('\n')) ?? Buffer.alloc(0);
  const objects = new Map<string, Buffer>();
  for (let at = 0; at < printed.length;) {
    const start = printed.indexOf('\n', at) + 1;
    const [id = '', , size] = printed.toString('utf8', at, start).split(' ');
    at = size === undefined ? start : start + Number(size) + 1;
    if (size !== undefined) objects.set(id, printed.subarray(start, at - 1));
  }
  return objects;
}
