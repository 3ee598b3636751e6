import { basename } from 'node:path';
import { getOrMake } from '@yurt-toolkit/core/model';
import { folderOf, isWithin, lineage } from '@yurt-toolkit/workspace';
import { ignoredByGit, leftOutUnder } from '@yurt-toolkit/workspace/disk';

/** What Git ignores. Git is asked again only after a change that can alter its answer. */
export class GitIgnored {
  private readonly byTop = new Map<string, ReadonlySet<string>>();

  leftOut(tops: readonly string[], wanted: readonly string[]): Set<string> {
    const ask = (top: string): Set<string> => new Set(ignoredByGit(top));
    return leftOutUnder(tops, wanted, (top) => [...getOrMake(this.byTop, top, ask)]);
  }

  /** `isNew` says that it is a manifest or a folder which Git has not been asked about. */
  changed(path: string, isNew: boolean): void {
    for (const [top, ignored] of this.byTop) {
      const isUnjudged = isNew && !lineage(path).some((one) => ignored.has(one));
      const isRules = basename(path) === '.gitignore';
      if (isWithin(top, path) ? isUnjudged || isRules : isRules && isWithin(folderOf(path), top))
        this.byTop.delete(top);
    }
  }
}
