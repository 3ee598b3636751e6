import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type EdgexCatalogue, readCatalogue } from '@yurt-toolkit/core/kinds';
import { displayPath } from './paths.js';
import { readTextFile } from './read.js';

/** The folder of `--edgex-catalogue`. Throws `UserError`. */
export function readEdgexCatalogue(folder: string): EdgexCatalogue {
  return readCatalogue(displayPath(folder), (file) => {
    const path = join(folder, file);
    return existsSync(path) ? readTextFile(path).text : undefined;
  });
}
