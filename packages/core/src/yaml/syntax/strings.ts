import { CST } from 'yaml';
import type { TextFinding } from '../../model/index.js';
import { fault, spanAt } from './fault.js';
import { blockExtent } from './block-extent.js';
import type { Token } from './tokens.js';

const knownEscape = /^\\([0abtnvfre "'\\N_LP\t\r\n]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})/;
const ignoreErrors = (): void => undefined;

/** The characters that a scalar stands for, with its lines folded and its escapes resolved. */
export function textOf(text: string, token: Token, json: boolean): string {
  const { type, start, end } = token;
  if (type === 'block') return blockText(text, token);
  const source = text.slice(start, end);
  if (type === 'plain' || type === 'stray') return token.wraps ? resolve('scalar', source) : source;
  if (type === 'unclosed') return source.slice(1);
  if (!/[\\\n]|''/.test(source)) return source.slice(1, -1);
  if (json) return JSON.parse(source) as string;
  if (source.startsWith("'")) return resolve('single-quoted-scalar', source);
  return resolve('double-quoted-scalar', source.replaceAll(/\\(\r?\n\s*\n|.)/g, standardEscape));
}

function resolve(type: CST.FlowScalar['type'], source: string): string {
  return CST.resolveAsScalar({ type, source, offset: 0, indent: 0 }, false, ignoreErrors).value;
}

/** Unlike `yaml`, kubectl takes `\'`, and keeps each blank line after an escaped line break. */
function standardEscape(escape: string): string {
  if (escape === "\\'") return "'";
  const blankLines = escape.split('\n').length - 2;
  return blankLines > 0 ? `${'\\n'.repeat(blankLines)}\\\n` : escape;
}

function blockText(text: string, { start, indent }: Token): string {
  const { margin, linesStart, linesEnd } = blockExtent(text, start, indent);
  const chomping = /^.\d?([-+])/.exec(text.slice(start, start + 3))?.[1] ?? '';
  const source = text.slice(linesStart, linesEnd).replaceAll('\r\n', '\n');
  if (!/[^ \n]/.test(source)) return blankText(source, margin, chomping);
  // The margin is stated, as 1 past the indentation, so that `yaml` does not look for another.
  const header = `${text.charAt(start)}${chomping}1`;
  const scalar: CST.BlockScalar = {
    type: 'block-scalar',
    offset: 0,
    indent: margin - 1,
    props: [{ type: 'block-scalar-header', offset: 0, indent: 0, source: header }],
    source,
  };
  return CST.resolveAsScalar(scalar, false, ignoreErrors).value;
}

/** `yaml` takes lines of spaces alone for empty, even where the spaces reach past the margin. */
function blankText(source: string, margin: number, chomping: string): string {
  const kept = source
    .split('\n')
    .map((line) => line.slice(margin))
    .join('\n');
  if (chomping === '+') return kept;
  const end = kept.lastIndexOf(' ') + 1;
  return kept.slice(0, end > 0 && chomping === '' ? end + 1 : end);
}

/** What kubectl refuses between a pair of quotes. */
export function faultInQuotes(text: string, token: Token): TextFinding | undefined {
  const source = text.slice(token.start, token.end);
  if (!/[\\\n]/.test(source)) return undefined;
  const marker = /\n(---|\.\.\.)\s/.exec(source);
  if (marker !== null) {
    const message =
      'This line ends the document, though a quote is open. Indent it, or close the quote.';
    return fault(message, spanAt(token.start + marker.index + 1, 3));
  }
  if (source.startsWith("'")) return undefined;
  for (const { index } of source.matchAll(/\\./gs)) {
    const escape = knownEscape.exec(source.slice(index, index + 10))?.[1];
    const code = escape?.slice(1) ? parseInt(escape.slice(1), 16) : 0;
    const span = spanAt(token.start + index, 2);
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
      const message =
        'This escape is no whole character. Type the character, or use "\\U" with eight digits.';
      return fault(message, span);
    }
    if (escape === undefined) {
      const message = 'kubectl knows no such escape. Double the backslash, or use single quotes.';
      return fault(message, span);
    }
  }
  return undefined;
}
