import { resolve } from 'node:path';
import type { EdgexCatalogue } from '@yurt-toolkit/core/kinds';
import { UserError } from '@yurt-toolkit/core/model';
import { isWithin } from '@yurt-toolkit/workspace';
import { absolutePath, readEdgexCatalogue } from '@yurt-toolkit/workspace/disk';
import { settingsSection } from '../protocol/index.js';

/** The EdgeX catalogues that the settings name, each read once until it changes. */
export class Catalogues {
  private readonly byFolder = new Map<string, EdgexCatalogue | undefined>();

  constructor(private readonly warn: (message: string) => void) {}

  /** Undefined for one that cannot be used. A relative path counts from `root`. */
  at(path: string, root: string = '.'): EdgexCatalogue | undefined {
    const folder = absolutePath(resolve(root, path));
    if (!this.byFolder.has(folder)) this.byFolder.set(folder, this.read(folder));
    return this.byFolder.get(folder);
  }

  changed(path: string): void {
    for (const folder of this.byFolder.keys())
      if (isWithin(folder, path) || isWithin(path, folder)) this.byFolder.delete(folder);
  }

  forget(): void {
    this.byFolder.clear();
  }

  private read(folder: string): EdgexCatalogue | undefined {
    try {
      return readEdgexCatalogue(folder);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.warn(`The setting ${settingsSection}.edgexCatalogue is ignored: ${error.message}`);
      return undefined;
    }
  }
}
