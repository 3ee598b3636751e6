import { analyseFile, scopeEntries } from '@yurt-toolkit/core/engine';
import type { Settings } from '@yurt-toolkit/core/model';
import { FileSearch, isPool, type PoolEntry, type ProjectSettings } from '@yurt-toolkit/workspace';
import { savedText } from './files.js';

/**
 * The saved files that `nodepools` of a `.yurt.yaml` names, which may be where the index does not
 * look. Each is read once, so make a new one to see changes.
 */
export class DeclaredPools {
  private readonly files = new Map<string, readonly string[]>();
  private readonly pools = new Map<string, readonly PoolEntry[]>();

  filesAt(path: string, settings: ProjectSettings): readonly string[] {
    let files = this.files.get(path);
    if (files === undefined) {
      const found = new FileSearch({ settings, recursive: true, keepNamed: true }).find(path);
      files = [...found].flatMap((file) => (file.isStream ? [] : file.path));
      this.files.set(path, files);
    }
    return files;
  }

  poolsIn(file: string, settings: Settings): readonly PoolEntry[] {
    const read = (): PoolEntry[] =>
      analyseFile(file, savedText(file), settings).documents.flatMap(scopeEntries).filter(isPool);
    const pools = this.pools.get(file) ?? read();
    this.pools.set(file, pools);
    return pools;
  }
}
