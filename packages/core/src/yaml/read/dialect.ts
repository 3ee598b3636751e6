import type { TextEdit } from '../../model/index.js';
import { lineEnd, nextLineStart, onOneLine } from '../locate/lines.js';
import { applyEdits, deletion, inOrder, insertion, offsetMapper } from '../locate/text-edits.js';
import { checkSize } from './limits.js';
import type { Scan, Token } from './tokens.js';

/** What kubectl reads of a document, respelt for parsers that keep to YAML 1.2. */
export interface StandardText {
  readonly text: string;
  readonly respelt: boolean;
  readonly originalOffset: (offset: number) => number;
}

/** The number of tokens that kubectl reads: it drops what follows the first YAML document. */
export function tokensRead({ tokens }: Scan): number {
  const isBracketed = tokens[0]?.type === 'open';
  let hasBlock = false;
  const end = tokens.findIndex((token, index) => {
    if (index === 0) return false;
    hasBlock ||= token.indent >= 0;
    if (token.brackets > 0) return false;
    const isOutside = token.indent < 0 && (hasBlock || (isBracketed && token.type !== 'colon'));
    return isOutside || token.type === 'marker';
  });
  return end === -1 ? tokens.length : end;
}

export function toStandard(scanned: Scan): StandardText {
  const read = tokensRead(scanned);
  const text = scanned.text.slice(0, scanned.tokens[read]?.start);
  const tokens = scanned.tokens.slice(0, read);
  const edits = inOrder([
    ...continuationIndents(text, tokens),
    ...respellings(text, tokens),
    // js-yaml takes any tab on a line with brackets for indentation.
    ...scanned.harmlessTabs
      .filter(({ start }) => start < text.length)
      .map(({ start, end }) => ({ start, end, text: ' '.repeat(end - start) })),
    ...scanned.comments
      .filter(({ start }) => start < text.length && /\S/.test(text.charAt(start - 1)))
      .map(({ start }) => insertion(start, ' ')),
  ]);
  return {
    text: applyEdits(text, edits),
    respelt: edits.length > 0,
    originalOffset: offsetMapper(edits),
  };
}

/** kubectl lets the further lines of quotes and brackets start at any column. */
function continuationIndents(text: string, tokens: readonly Token[]): TextEdit[] {
  const edits: TextEdit[] = [];
  let length = text.length;
  let opener: Token | undefined;
  for (const token of tokens) {
    if (token.brackets === 0) opener = token;
    const isLast = token.type === 'close' ? token.brackets === 1 : token === opener;
    if (opener === undefined || !isLast || token.type === 'plain') continue;
    const margin = opener.indent < 0 ? opener.column : opener.indent + 1;
    let line = lineEnd(text, opener.start, token.end);
    while (line < token.end && (line = nextLineStart(text, line)) < token.end) {
      const rest = text.slice(line, lineEnd(text, line));
      const missing = margin - rest.search(/[^ ]|$/);
      if (missing <= 0 || /^[ \t]*$|^(\.\.\.|---)([ \t]|$)/.test(rest)) continue;
      checkSize((length += missing));
      edits.push(insertion(line, ' '.repeat(missing)));
    }
  }
  return edits;
}

function respellings(text: string, tokens: readonly Token[]): TextEdit[] {
  const edits: TextEdit[] = [];
  tokens.forEach((token, index) => {
    for (const edit of respell(text, token, tokens[index - 1])) edits.push(edit);
  });
  return edits;
}

function respell(text: string, token: Token, previous: Token | undefined): TextEdit[] {
  const { type, start, end } = token;
  const inFlow = token.brackets > 0;
  if (type === 'quoted' && text[start] === '"' && text.slice(start, end).includes('\\')) {
    return respellEscapes(text, token);
  }
  if (type === 'question' && /\S/.test(text.charAt(end))) return [insertion(end, ' ')];
  if (type === 'alias' && text[end] === ':') return [insertion(end, ' ')];
  if (type === 'header' && token.column === token.indent && previous?.type === 'colon') {
    return [insertion(start, ' ')];
  }
  if (type === 'plain' && inFlow && onOneLine(text, start, end)) {
    const written = text.slice(start, end);
    if (/^-$|:$/.test(written)) return [{ start, end, text: JSON.stringify(written) }];
  }
  return [];
}

function respellEscapes(text: string, token: Token): TextEdit[] {
  const escapes = text.slice(token.start, token.end).matchAll(/\\(\r?\n(?:[ \t\r\n]*\n)?|.)/g);
  return Array.from(escapes).flatMap(({ 0: escape, index }) => {
    const start = token.start + index;
    if (escape === "\\'") return [deletion(start, start + 1)];
    // js-yaml drops the blank lines after an escaped line break.
    const blankLines = escape.split('\n').length - 2;
    if (blankLines <= 0) return [];
    return [{ start, end: start + escape.length, text: `${'\\n'.repeat(blankLines)}\\\n` }];
  });
}
