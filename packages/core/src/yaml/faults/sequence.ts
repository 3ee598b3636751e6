import type { Fix, Span, TextFinding } from '../../model/index.js';
import { firstLine, lineEnd, lineStart, onOneLine, startsLine } from '../syntax/lines.js';
import { touchesExpression } from '../other-tools.js';
import type { Scan, Token, TokenType } from '../syntax/tokens.js';
import { fault, insertionFix, spanAt } from '../syntax/fault.js';

/** A token among its neighbours. */
interface Context {
  readonly text: string;
  readonly token: Token;
  readonly previous: Token | undefined;
  readonly next: Token | undefined;
}

type Check = (context: Context) => TextFinding | undefined;

const valueEnds = new Set<TokenType | undefined>(['plain', 'quoted', 'close', 'alias']);
const valueStarts = new Set<TokenType | undefined>(['plain', 'quoted', 'open', 'alias', 'stray']);

const checks: readonly Check[] = [
  misplacedMarker,
  placeholder,
  reservedStart,
  reservedInBrackets,
  dashAfterKey,
  keyOverLines,
  colonBelowKey,
  keyWithoutColon,
  colonInValue,
  valueAfterValue,
];

/** The first token that kubectl would not accept where it stands. */
export function misplacedToken(scanned: Scan): TextFinding | undefined {
  const { text } = scanned;
  const tokens = scanned.tokens.filter(({ type }) => type !== 'anchor' && type !== 'tag');
  for (const [index, token] of tokens.entries()) {
    const context = { text, token, previous: tokens[index - 1], next: tokens[index + 1] };
    for (const check of checks) {
      const finding = check(context);
      if (finding !== undefined) return finding;
    }
  }
  return undefined;
}

function misplacedMarker({ text, token }: Context): TextFinding | undefined {
  if (token.type !== 'marker' || text[token.start] === '-') return undefined;
  const message =
    text[token.start] === '%'
      ? 'kubectl cannot read "%" directives, because it splits files at "---" first. Remove this line.'
      : '"..." ends a document, and none is complete here. Remove it.';
  return fault(message, token);
}

function placeholder({ text, token }: Context): TextFinding | undefined {
  if (token.type !== 'open' || !text.startsWith('{{', token.start)) return undefined;
  const message = touchesExpression(text, token)
    ? 'YAML reads "{{" as a map inside a map. If this file is a template, check its rendered output instead. Otherwise put the whole value in quotes.'
    : 'YAML reads "{{" as a map inside a map. Put the whole value in quotes.';
  if (token.brackets === 0) return needsQuotes(message, text, restOfValue(text, token.start));
  const whole = /^\{\{[^{}\n]*\}\}[^\s,[\]{}]*(?=\s*[,\]}])/.exec(text.slice(token.start))?.[0];
  return whole
    ? needsQuotes(message, text, spanAt(token.start, whole.length))
    : fault(message, token);
}

function reservedStart({ text, token, next }: Context): TextFinding | undefined {
  if (token.type !== 'stray') return undefined;
  const first = text.charAt(token.start);
  const span = firstLine(text, token);
  if (',]}'.includes(first)) {
    return fault(
      `This "${first}" belongs to no open bracket. Remove it, or quote the value.`,
      span,
    );
  }
  if ('|>'.includes(first) && !/^.[=\d]/.test(text.slice(span.start, span.end))) {
    return fault(
      `The text of a "${first}" block starts on the next line, outside any brackets. Move it there, or quote the value.`,
      span,
    );
  }
  const message = `A value that starts with "${first}" has a meaning in YAML. Put it in quotes.`;
  // It may be a real anchor or alias, with a character that kubectl refuses in its name.
  if (/^[&*]\w/.test(text.slice(span.start, span.end))) {
    return fault(`${message} An anchor's name has only letters, digits, "-" and "_".`, span);
  }
  const isKey = next?.type === 'colon';
  // On a line of its own, it may have been pasted by mistake.
  const isInPlace = startsLine(text, span.start) ? isKey || token.brackets > 0 : !isKey;
  return isInPlace && span.end === token.end
    ? needsQuotes(message, text, span)
    : fault(message, span);
}

function reservedInBrackets({ text, token, previous }: Context): TextFinding | undefined {
  const { type, start, brackets } = token;
  if (brackets === 0) return undefined;
  const startsItem = previous?.type === 'open' || previous?.type === 'comma';
  if (type === 'dash') {
    return fault(
      'Inside brackets, commas separate items. Remove the dash, or quote the value.',
      token,
    );
  }
  const lacksKey = startsItem || previous?.type === 'colon';
  if (type === 'question' ? startsItem : type !== 'colon' || !lacksKey) return undefined;
  const message = `Inside brackets, kubectl takes this "${text.charAt(start)}" for syntax. Put the value in quotes.`;
  const from = previous?.type === 'plain' ? previous.start : start;
  const whole = /^[^\s,[\]{}]+(?=\s*[,\]}])/.exec(text.slice(from))?.[0];
  return whole ? needsQuotes(message, text, spanAt(from, whole.length)) : fault(message, token);
}

function dashAfterKey({ text, token, previous }: Context): TextFinding | undefined {
  if (token.type !== 'dash' || !followsKey(text, token, previous)) return undefined;
  return fault(
    'A list cannot start on the line of its key. Move the item to the next line or, if the dash is text, put it in quotes.',
    token,
  );
}

/** A value has swallowed the lines below it, up to the colon of a key. */
function keyOverLines({ text, token, previous, next }: Context): TextFinding | undefined {
  if (token.type !== 'plain' || next?.type !== 'colon' || previous?.type === 'question') {
    return undefined;
  }
  if (onOneLine(text, token.start, token.end) || !onOneLine(text, token.end, next.start)) {
    return undefined;
  }
  const first = firstLine(text, token);
  if (!followsKey(text, token, previous)) {
    const lastLine = text.slice(lineStart(text, token.end), token.end);
    return missingColon(text, first, lastLine.search(/\S/) > token.column);
  }
  if (token.brackets > 0) return missingComma(first.end);
  if (!/[ -~\p{L}\p{N}]/u.test(text.slice(first.start, first.end))) {
    return fault(
      'This stray symbol is read as a value, so no keys can follow below. Remove it.',
      first,
    );
  }
  const firstEnd = lineEnd(text, token.start);
  const secondStart = firstEnd + text.slice(firstEnd).search(/\S/);
  return fault(
    'This line is indented under a key that already has a value. Line it up with that key, or remove that value.',
    firstLine(text, spanAt(secondStart, text.length)),
  );
}

function colonBelowKey({ text, token, previous, next }: Context): TextFinding | undefined {
  if (token.brackets === 0 || next?.type !== 'colon' || previous?.type === 'question') {
    return undefined;
  }
  if (!valueStarts.has(token.type) || onOneLine(text, token.start, next.start)) return undefined;
  return fault('A key and its colon must be on one line. Join them.', next);
}

function keyWithoutColon({ text, token, next }: Context): TextFinding | undefined {
  const { type, start, brackets } = token;
  if (!valueStarts.has(type) || brackets > 0 || token.column !== token.indent) return undefined;
  if (type === 'open' || (next?.type === 'colon' && onOneLine(text, start, next.start))) {
    return undefined;
  }
  if (next?.start === token.end && text[next.start] === ':') {
    return missingSpace('colon', next.start + 1);
  }
  return missingColon(text, firstLine(text, token), false);
}

function missingColon(text: string, line: Span, hasChildren: boolean): TextFinding {
  const written = text.slice(line.start, line.end);
  if (/^-[^-]/.test(written)) return missingSpace('dash', line.start + 1);
  const key = /^[\w./-]+:(?!\/\/)/.exec(written)?.[0];
  if (key !== undefined) return missingSpace('colon', line.start + key.length);
  const isKey = hasChildren && /^[\w./-]+$/.test(written);
  return fault(
    'This line is neither "key: value" nor a list item. Add the colon or dash, or remove the line if it was pasted by mistake. If it continues the value above, indent it further.',
    line,
    isKey ? insertionFix('Add the colon', line.end, ':') : undefined,
  );
}

function missingSpace(after: 'colon' | 'dash', offset: number): TextFinding {
  const message = `A ${after} counts only with a space after it. Add the space.`;
  return fault(message, spanAt(offset - 1, 2), insertionFix('Add the space', offset, ' '));
}

function missingComma(offset: number): TextFinding {
  const message =
    'Inside brackets, items need commas between them. Add one here, or check the quotes.';
  return fault(message, spanAt(offset - 1));
}

function colonInValue({ text, token, previous, next }: Context): TextFinding | undefined {
  if (!valueEnds.has(token.type) || next?.type !== 'colon' || !followsKey(text, token, previous)) {
    return undefined;
  }
  if (!onOneLine(text, token.start, next.start)) return undefined;
  const message =
    'A colon and a space inside a value start another key. Put the value in quotes, or move that key to a line of its own.';
  const looksLikeKey = /^(\S+ +)?[a-z][\w./-]*$/.test(text.slice(token.start, token.end));
  if (token.brackets > 0) return fault(message, token);
  const value = restOfValue(text, token.start);
  return looksLikeKey || token.type !== 'plain'
    ? fault(message, value)
    : needsQuotes(message, text, value);
}

function valueAfterValue({ text, token, previous, next }: Context): TextFinding | undefined {
  if (previous === undefined || !valueEnds.has(previous.type) || !valueStarts.has(token.type)) {
    return undefined;
  }
  if (token.brackets > 0) {
    return missingComma(previous.end);
  }
  if (onOneLine(text, previous.end, token.start)) {
    if (text[token.start] === ':') return missingSpace('colon', token.start + 1);
    return fault(
      'Text follows the end of the value. Put the whole value in one pair of quotes, escaping any of that kind inside it.',
      firstLine(text, token),
    );
  }
  if (next?.type === 'colon' || token.column !== previous.column || token.column <= token.indent) {
    return undefined;
  }
  return fault(
    'Several values follow one key. Start each with "- " to make a list.',
    firstLine(text, previous),
  );
}

function followsKey(text: string, token: Token, previous: Token | undefined): boolean {
  if (previous?.type !== 'colon' || startsLine(text, previous.start)) return false;
  return onOneLine(text, previous.start, token.start);
}

/** From an offset to the end of its line, or to a comment. */
function restOfValue(text: string, start: number): Span {
  const line = text.slice(start, lineEnd(text, start));
  return spanAt(start, line.slice(0, line.search(/[ \t]#|$/)).trimEnd().length);
}

function needsQuotes(message: string, text: string, span: Span): TextFinding {
  const written = text.slice(span.start, span.end);
  const quoted = /["\\]/.test(written) ? `'${written.replaceAll("'", "''")}'` : `"${written}"`;
  const fix: Fix = { title: 'Put it in quotes', edits: [{ ...span, text: quoted }] };
  // With a colon at its end or after a placeholder, it may be a key and its value.
  return fault(message, span, /:$|\}\}\S*: /.test(written) ? undefined : fix);
}
