import { UserError } from '@yurt-toolkit/core/model';
import type { ExitStatus } from '../cli/exit-status.js';
import type { DiffFormat } from '../definitions/diff.js';
import { print, printNote, printWarning } from '../terminal/index.js';
import { changesPools, type Comparison, notesOf } from './comparison.js';
import { jsonOf } from './json.js';
import { formatPoolSummary, formatWorkloadDiffs } from './live.js';
import { markdownOf } from './markdown.js';
import { maskedHunks } from './secrets.js';
import { formatNotes, textOf } from './text.js';
import { formatHunks } from './unified.js';

/** As for `kubectl diff`, where 1 is no failure. */
const diffStatus = { same: 0, different: 1 } as const;

export async function printComparison(
  comparison: Comparison,
  format: DiffFormat,
): Promise<ExitStatus> {
  const { illegalUpdates, caveats } = comparison;
  const isSame = findsNothing(comparison);
  for (const caveat of caveats) printWarning(caveat);
  if (format === 'json') await print(jsonOf(comparison));
  if (format === 'markdown') await print(markdownOf(comparison));
  if (format === 'text' && !isSame) {
    for (const piece of textOf(comparison)) await print(piece);
  }
  if (illegalUpdates.length === 0) return isSame ? diffStatus.same : diffStatus.different;
  throw new UserError('Applying this input would fail, because of its illegal updates.');
}

/** Against a cluster, the objects come first, as in `kubectl diff`, and the outcome last. */
export async function printLiveDiff(comparison: Comparison): Promise<ExitStatus> {
  const { objects, resources } = comparison;
  if (findsNothing(comparison)) {
    for (const note of notesOf(comparison)) printNote(note);
    return diffStatus.same;
  }
  for (const object of objects) {
    await print(formatHunks(`live ${object.name}`, `merged ${object.name}`, maskedHunks(object)));
  }
  for (const diff of resources) await print(formatWorkloadDiffs(diff));
  await print(formatNotes(comparison));
  if (resources.length > 0) await print(`\n${formatPoolSummary(resources)}`);
  return diffStatus.different;
}

function findsNothing(comparison: Comparison): boolean {
  const { objects, illegalUpdates, hidden = [] } = comparison;
  return objects.length + illegalUpdates.length + hidden.length === 0 && !changesPools(comparison);
}
