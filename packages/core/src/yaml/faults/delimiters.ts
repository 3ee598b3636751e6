import type { Fix, TextFinding } from '../../model/index.js';
import { firstLine, lineEnd, lineStart, onOneLine, startsLine } from '../syntax/lines.js';
import { applyEdits } from '../edit/text-edits.js';
import { parse } from '../syntax/parser.js';
import type { Scan, Token } from '../syntax/tokens.js';
import { fault, insertionFix } from '../syntax/fault.js';

const closers: Readonly<Record<string, string>> = { '[': ']', '{': '}', '"': '"', "'": "'" };

/** A quote or bracket left open. Parsers notice far below it, where nothing is wrong. */
export function unclosedDelimiter(scanned: Scan): TextFinding | undefined {
  const { text, tokens } = scanned;
  const opener =
    tokens.find((token, index) => runsOn(text, token, tokens[index + 1])) ?? openBracket(scanned);
  if (opener === undefined) return undefined;
  const closer = closers[text.charAt(opener.start)] ?? '';
  const noun = opener.type === 'open' ? 'bracket' : 'quote';
  return fault(
    `This ${noun} is never closed. Add the closing ${closer}, or put the whole value in ${closer === '"' ? 'single' : 'double'} quotes.`,
    firstLine(text, { start: opener.start, end: text.length }),
    closingFix(text, opener, closer),
  );
}

/** An open quote ends at the next one in the document, which leaves the rest of that line over. */
function runsOn(text: string, token: Token, next: Token | undefined): boolean {
  if (token.type !== 'quoted') return token.type === 'unclosed';
  if (next === undefined || onOneLine(text, token.start, token.end)) return false;
  return onOneLine(text, token.end, next.start) && next.type !== 'comma' && next.type !== 'close';
}

function openBracket({ text, tokens }: Scan): Token | undefined {
  const open: Token[] = [];
  const pairs: [Token, Token][] = [];
  for (const token of tokens) {
    if (token.type === 'open') open.push(token);
    const opener = token.type === 'close' ? open.pop() : undefined;
    if (opener === undefined) continue;
    if (closers[text.charAt(opener.start)] !== text[token.start]) return opener;
    pairs.push([opener, token]);
  }
  if (open.length === 0) return undefined;
  // In nested brackets, the one at fault has taken a closer that is indented for its parent.
  const usurper = pairs.find(
    ([opener, closer]) =>
      startsLine(text, closer.start) && closer.column < marginOf(text, opener.start),
  );
  return usurper?.[0] ?? open.at(-1);
}

function marginOf(text: string, offset: number): number {
  return text.slice(lineStart(text, offset), offset + 1).search(/\S/);
}

function closingFix(text: string, opener: Token, closer: string): Fix | undefined {
  const rest = text.slice(opener.start, lineEnd(text, opener.start)).trimEnd();
  // After a comment, a comma or another closer, where it belongs is a guess.
  if (rest.length === 1 || / #|[,{[]$/.test(rest)) return undefined;
  if (opener.type !== 'open' && (opener.brackets > 0 || /["']$/.test(rest))) return undefined;
  const fix = insertionFix(`Add the closing ${closer}`, opener.start + rest.length, closer);
  return parse(applyEdits(text, fix.edits)).fault ? undefined : fix;
}
