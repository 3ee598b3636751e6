import { fixText, validateSources } from '@yurt-toolkit/core/engine';
import { type Diagnostic, UserError } from '@yurt-toolkit/core/model';
import { rewriteTextFile } from '@yurt-toolkit/workspace';
import { formatRepair, type Report } from '../reporters/index.js';
import { coloursFor, print } from '../terminal/index.js';
import { surroundingsOf } from './environments.js';
import type { Input } from './open.js';

/** One repair may uncover the next, which only another build shows. */
const mostBuilds = 10;

/** Writes a file's repairs, and says whether it could. */
type Save = (repaired: readonly Diagnostic[], write: () => void) => Promise<boolean>;

/** Repairs the input's files in place, and gives the input as it then is. */
export async function repair(
  input: Input,
  report: Report,
  log: NodeJS.WriteStream,
): Promise<Input> {
  const colours = coloursFor(log);
  const save: Save = async (repaired, write) => {
    if (repaired.length === 0) return false;
    try {
      write();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (!report.summary.failures.includes(error.message)) report.fail(error.message);
      return false;
    }
    await print(`${repaired.map((one) => formatRepair(one, colours)).join('')}\n`, log);
    return true;
  };
  const refreshed = async (): Promise<Input> => ({ ...input, ...(await input.refresh()) });

  let current = (await repairPlainFiles(input, save)) ? await refreshed() : input;
  for (let round = 0; round < mostBuilds && (await repairOverlays(current, save)); round++) {
    current = await refreshed();
  }
  return current;
}

async function repairPlainFiles(input: Input, save: Save): Promise<boolean> {
  let hasChanged = false;
  // A file is read just before its report, and may be replaced only while it still reads the same.
  let replaceLastRead: ((text: string) => void) | undefined;
  for (const environment of input.environments.filter(({ outcome }) => !outcome)) {
    const sources = environment.sources.map((source) => ({
      file: source.file,
      settings: source.settings,
      read() {
        const before = source.read();
        replaceLastRead = (after) => source.write(before, after);
        return before;
      },
    }));
    const options = { ...surroundingsOf(input, environment), fix: true, omitInfo: true };
    for (const { repaired, text } of validateSources(sources, options)) {
      if (await save(repaired, () => replaceLastRead?.(text))) hasChanged = true;
    }
  }
  return hasChanged;
}

async function repairOverlays(input: Input, save: Save): Promise<boolean> {
  let hasChanged = false;
  for (const { source, text: before, diagnostics } of input.overlays?.reports(input, true) ?? []) {
    const { text, repaired } = fixText(before, (draft) => (draft === before ? diagnostics : []));
    if (await save(repaired, () => rewriteTextFile(source.file, before, text))) hasChanged = true;
  }
  return hasChanged;
}
