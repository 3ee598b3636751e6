import type { RuleId } from './catalogue.js';
import type { Finding } from './finding.js';
import type { Path } from './path.js';
import { changeTo } from './repairs.js';
import { suggest } from './suggest.js';
import { joinWords, quote } from './wording.js';

/** The finding for a value outside a fixed set, with the likely one and its repair. */
export function unknownChoice(
  path: Path,
  value: string,
  choices: readonly string[],
  rule: RuleId = 'unknown-value',
): Finding {
  const field = path.findLast((step) => typeof step === 'string') ?? 'value';
  const cause = `${quote(value)} is not a valid ${field}.`;
  const likely = suggest(value, choices);
  if (likely === undefined) {
    return { rule, path, message: `${cause} Use ${joinWords(choices.map(quote), 'or')}.` };
  }
  const message = `${cause} Did you mean ${quote(likely.word)}?`;
  if (!likely.certain) return { rule, path, message };
  return { rule, path, message, repair: changeTo(path, likely.word) };
}
