import { UserError } from '@yurt-toolkit/core/model';
import { repairsOf } from '@yurt-toolkit/workspace';
import { rewriteTextFile } from '@yurt-toolkit/workspace/disk';
import { formatRepair, type Report } from '../reporters/index.js';
import { coloursFor, print } from '../terminal/index.js';
import { scopeInputsOf } from './check.js';
import type { Input } from './open.js';
import { StandardInput } from './source.js';

/** One repair may uncover the next, which only another build shows. */
const mostBuilds = 10;

/** Repairs the input's files in place, and gives the input as it then is. */
export async function repair(
  input: Input,
  report: Report,
  log: NodeJS.WriteStream,
): Promise<Input> {
  let current = input;
  for (let round = 0; round < mostBuilds && (await repairOnce(current, report, log)); round++) {
    current = { ...input, ...(await input.refresh()) };
    if (current.selection.overlays.length === 0) break;
  }
  return current;
}

async function repairOnce(input: Input, report: Report, log: NodeJS.WriteStream): Promise<boolean> {
  const colours = coloursFor(log);
  let hasChanged = false;
  for (const { file, before, after, repaired } of repairsOf(input, scopeInputsOf(input))) {
    try {
      if (file instanceof StandardInput) file.write(after);
      else rewriteTextFile(file.file, before, after);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (!report.summary.failures.includes(error.message)) report.fail(error.message);
      continue;
    }
    file.forget();
    hasChanged = true;
    await print(`${repaired.map((one) => formatRepair(one, colours)).join('')}\n`, log);
  }
  return hasChanged;
}
