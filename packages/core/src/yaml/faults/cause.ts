import { limits, type TextFinding } from '../../model/index.js';
import { lineEnd } from '../syntax/lines.js';
import type { ParsedText } from '../syntax/parser.js';
import { Scanner } from '../syntax/scanner.js';
import type { Token } from '../syntax/tokens.js';
import { pastedCharacters, pastedFinding, refusedTabs } from './characters.js';
import { unclosedDelimiter } from './delimiters.js';
import { foreignText } from './foreign.js';
import { misplacedToken } from './sequence.js';

/** Looks for the slip behind a refusal, which a parser often notices later and in other terms. */
export function causeOf(parsed: ParsedText, refusal: TextFinding): TextFinding {
  const scanner = new Scanner(parsed.text);
  const { text } = scanner;
  const tokens: Token[] = [];
  for (const token of scanner) if (tokens.push(token) > limits.valuesPerObject) return refusal;

  const scan = { text, tokens };
  const foreign = foreignText(scan);
  if (foreign !== undefined) return foreign;
  const pasted = pastedFinding(pastedCharacters(scanner).filter(({ shapes }) => shapes));
  if (pasted !== undefined) return { ...pasted, severity: 'error' };

  const lineOf = ({ span }: TextFinding): number => lineEnd(text, span.start);
  // What follows the first fault cannot be trusted.
  const [first = refusal] = [
    refusedTabs(scanner),
    unclosedDelimiter(scan),
    misplacedToken(scan),
    refusal,
  ]
    .filter((finding) => finding !== undefined)
    .sort((left, right) => lineOf(left) - lineOf(right));
  return first;
}
