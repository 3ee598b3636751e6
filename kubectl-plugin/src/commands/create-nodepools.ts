import { createReadStream } from 'node:fs';
import { nodePoolFor, readSiteList, type Site } from '@yurt-toolkit/core/author';
import { count, Refusal, UserError } from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';
import { displayPath, readTextStream } from '@yurt-toolkit/workspace/disk';
import { readPair } from '../author/flags.js';
import { printNew } from '../author/print-new.js';
import type { CreatePoolOptions } from '../definitions/create.js';
import { settingsHere, StandardInput } from '../input/index.js';
import { printError, printNote } from '../terminal/index.js';

const mostFaultsShown = 20;

export async function run([name = '']: string[], options: CreatePoolOptions): Promise<void> {
  const { fromCsv, type } = options;
  const settings = settingsHere(options);
  const [labels, annotations] = [options.labels, options.annotations].map((pairs = []) =>
    Object.fromEntries(pairs.map((pair) => readPair('KEY=VALUE', pair))),
  );
  const sites =
    fromCsv === undefined
      ? [{ name, type, labels: {}, annotations: {} }]
      : await readSites(fromCsv, type);
  const pools = sites.map((site) => {
    const own = {
      labels: { ...labels, ...site.labels },
      annotations: { ...annotations, ...site.annotations },
    };
    return toYaml(nodePoolFor({ ...site, ...own }, settings));
  });
  return printNew(pools.join('---\n'), options.output, settings);
}

async function readSites(path: string, type: Site['type']): Promise<readonly Site[]> {
  const file = path === '-' ? StandardInput.label : displayPath(path);
  const { text, lossy } = await readTextStream(
    path === '-' ? process.stdin : createReadStream(path),
    file,
  );
  if (lossy) {
    const line = text.slice(0, text.indexOf('\ufffd')).split(/\r\n?|\n/).length;
    throw new UserError(`${file}:${line}: This text is not UTF-8. Save the list as "CSV UTF-8".`);
  }
  const { sites, notes, faults } = readSiteList(text, type);
  if (faults.length === 0) {
    for (const note of notes) printNote(note);
    return sites;
  }
  for (const { line, message } of faults.slice(0, mostFaultsShown)) {
    printError(`${file}:${line}: ${message}`);
  }
  const shown = faults.length > mostFaultsShown ? ` The first ${mostFaultsShown} are shown.` : '';
  throw new Refusal(`Nothing was printed, because of ${count(faults.length, 'error')}.${shown}`);
}
