import type { DiffFormat } from '../definitions/diff.js';
import type { ExitStatus } from '../cli/exit-status.js';
import { coloursFor, print, printError, printWarning, stdout } from '../terminal/index.js';
import { changesPools, type Comparison } from './comparison.js';
import { jsonOf } from './json.js';
import { markdownOf } from './markdown.js';
import { textOf } from './text.js';

/** As for `kubectl diff`, where 1 is no failure. */
export const diffStatus = { same: 0, different: 1, failed: 2 } as const;

export async function printComparison(
  comparison: Comparison,
  format: DiffFormat,
): Promise<ExitStatus> {
  const { objects, illegalUpdates, caveats } = comparison;
  const isSame = objects.length + illegalUpdates.length === 0 && !changesPools(comparison);
  for (const caveat of caveats) printWarning(caveat);
  if (format === 'json') await print(jsonOf(comparison));
  if (format === 'markdown') await print(markdownOf(comparison));
  if (format === 'text' && !isSame) {
    for (const piece of textOf(comparison, coloursFor(stdout))) await print(piece);
  }
  if (illegalUpdates.length === 0) return isSame ? diffStatus.same : diffStatus.different;
  printError('Applying this input would fail, because of its illegal updates.');
  return diffStatus.failed;
}
