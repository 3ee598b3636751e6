import { folderOf, isForeign, isWithin } from '@yurt-toolkit/workspace';
import { isOnDisk, pathOf } from './files.js';

/** The folders that the editor has open. */
export class Folders {
  roots: readonly string[] = [];

  /** The innermost one that holds a path. */
  rootAround(path: string): string | undefined {
    const around = this.roots.filter((root) => isWithin(root, path));
    return around.sort((left, right) => right.length - left.length)[0];
  }

  /** A document with no place on disk counts as being in the first one. */
  homeOf(file: string): string | undefined {
    return isOnDisk(file) ? folderOf(file) : this.roots[0];
  }

  /** Together they are one area. Outside them, and in the folders of other tools, each folder is one. */
  areaOf(file: string): string {
    const folder = folderOf(pathOf(file));
    const root = this.rootAround(folder);
    const isOutside = root === undefined || folder.slice(root.length).split('/').some(isForeign);
    return isOutside ? folder : 'workspace';
  }
}
