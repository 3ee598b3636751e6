import type { Diagnostic, TextEdit } from '../model/index.js';
import { applyEdits } from '../yaml/index.js';

interface FixOutcome {
  readonly text: string;
  /** Each has the position that it had just before it was repaired. */
  readonly repaired: readonly Diagnostic[];
}

/** One repair may uncover the next, as a repaired indentation uncovers a misspelt key. */
const mostRounds = 25;

/** Applies the repairs of errors and warnings until none is left. */
export function fixText(
  original: string,
  check: (text: string) => readonly Diagnostic[],
): FixOutcome {
  let text = original;
  let repaired: readonly Diagnostic[] = [];
  let previous: FixOutcome | undefined;
  for (let round = 0; round < mostRounds; round++) {
    const chosen = independentRepairs(check(text));
    const next = applyEdits(text, chosen.flatMap(editsOf));
    if (next === text) break;
    // Of two repairs that undo each other, neither is right.
    if (next === previous?.text) return previous;
    previous = { text, repaired };
    text = next;
    repaired = repaired.concat(chosen);
  }
  return { text, repaired };
}

/** Advice is left alone, even where an editor offers a repair. */
export function isFixable({ fix, severity }: Diagnostic): boolean {
  return fix !== undefined && severity !== 'info';
}

function editsOf({ fix }: Diagnostic): readonly TextEdit[] {
  return fix?.edits ?? [];
}

/** Of repairs that overlap or touch, the first is taken and the others wait for the next round. */
function independentRepairs(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const candidates = diagnostics
    .filter((diagnostic) => isFixable(diagnostic) && editsOf(diagnostic).length > 0)
    .map((diagnostic) => ({
      diagnostic,
      start: editsOf(diagnostic).reduce((least, { start }) => Math.min(least, start), Infinity),
      end: editsOf(diagnostic).reduce((most, { end }) => Math.max(most, end), 0),
    }))
    .sort((left, right) => left.start - right.start);
  const chosen: Diagnostic[] = [];
  let reached = -1;
  for (const { diagnostic, start, end } of candidates) {
    if (start <= reached) continue;
    chosen.push(diagnostic);
    reached = end;
  }
  return chosen;
}
