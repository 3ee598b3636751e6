import { deepEqual, type Span, type TextEdit, type TextFinding } from '../../model/index.js';
import { lineEnd, startsLine } from '../syntax/lines.js';
import { applyEdits } from '../edit/text-edits.js';
import type { Scanner } from '../syntax/scanner.js';
import type { Token } from '../syntax/tokens.js';
import { readValue } from '../syntax/values.js';
import { fault, spanAt } from '../syntax/fault.js';

// eslint-disable-next-line no-control-regex -- these are what it looks for
const control = /[\0-\x08\v\f\x0E-\x1F\x7F-\x84\x86-\x9F\uFFFE\uFFFF]/;
const wide = '\u00A0\u2002-\u200A\u202F\u3000';
const invisible = `${wide}\u200B\u2060\uFEFF`;
const leadingInvisible = new RegExp(`^[${invisible}][${invisible} ]*`);
const trailingInvisible = new RegExp(`(?<![${invisible}])[${invisible}]+$`);
const afterIndicator = new RegExp(`^(?:-|[\\w./-]+:)([${invisible}]+)`);
const typographicDash = new RegExp(`^[\u2010-\u2015\u2212\u2022](?=[ ${wide}])`);
const typographicQuotes = /^[“”„][^“”"\\]*[“”]$|^[‘’][^‘’']*[‘’]$/;
const lookalike = new RegExp(`[${invisible}\u2010-\u2022\u2212]`);
const tabWidths = [2, 4, 8];

function codePoint(character: string): string {
  return `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

export function controlCharacter({ text, others, json }: Scanner): TextFinding | undefined {
  const found = json ? undefined : control.exec(others)?.[0];
  if (found === undefined) return undefined;
  return fault(
    `YAML allows no control character, and ${codePoint(found)} is one. Remove it or write it as an escape in double quotes, and check that the file is text.`,
    spanAt(text.indexOf(found)),
  );
}

/** One finding for all tabs. It has a fix if every usual tab width that reads gives one value. */
export function refusedTabs({ text, tabs }: Scanner): TextFinding | undefined {
  const [first] = tabs;
  if (first === undefined) return undefined;
  const readings = tabWidths
    .map((width) => tabs.map((tab) => withoutTabs(text, tab, width)))
    .map((edits) => ({ edits, value: readValue(applyEdits(text, edits)) }))
    .filter(({ value }) => value !== undefined);
  const [reading] = readings;
  const isCertain = reading && readings.every(({ value }) => deepEqual(value, reading.value));
  const others = tabs.length > 1 ? `, here and in ${tabs.length - 1} more of the lines below` : '';
  return fault(
    `kubectl refuses a tab at the start of a line or after a list dash. Use spaces${others}.`,
    first,
    isCertain ? { title: 'Replace tabs with spaces', edits: reading.edits } : undefined,
    'tab-indentation',
  );
}

function withoutTabs(text: string, { start, end }: Span, width: number): TextEdit {
  if (lineEnd(text, end, end + 1) === end) return { start, end, text: '' };
  if (!startsLine(text, start)) return { start, end, text: text[start - 1] === ' ' ? '' : ' ' };
  return { start, end, text: text.slice(start, end).replaceAll('\t', ' '.repeat(width)) };
}

interface Pasted {
  readonly span: Span;
  readonly message: string;
  readonly edits: readonly TextEdit[];
  /** Whether it stands where indentation, a dash or a colon would shape the document. */
  readonly shapes: boolean;
  /** Whether no one would mean it, even where YAML reads it. */
  readonly certain: boolean;
}

/** Characters from a web page or word processor that look like YAML's own. */
export function pastedCharacters({ text, beyondAscii }: Scanner): Pasted[] {
  return beyondAscii.flatMap((token) => {
    if (!lookalike.test(text.slice(token.start, token.end))) return [];
    const isKey = token.isKey || text[token.end] === ':';
    const startsWithDash =
      startsLine(text, token.start) && typographicDash.test(text.slice(token.start, token.end));
    return linesOf(text, token).flatMap((line) => {
      const pasted = pastedIn(text, line);
      if (pasted === undefined) return [];
      const isFirst = line.start === token.start;
      // The further lines of a value are prose, unless they were meant as keys or as items.
      const continuesList =
        startsWithDash && typographicDash.test(text.slice(line.start, line.end));
      if (!isFirst && !isKey && !continuesList) return [];
      const isItem = text[line.start] === '-' && startsLine(text, line.start);
      return { ...pasted, certain: (isKey || isItem) && pasted.shapes };
    });
  });
}

function linesOf(text: string, { start, end }: Token): Span[] {
  const lines = text.slice(start, end).matchAll(/[^ \t\r\n][^\r\n]*/g);
  return Array.from(lines, (line) => spanAt(start + line.index, line[0].length));
}

function pastedIn(text: string, line: Span): Omit<Pasted, 'certain'> | undefined {
  const written = text.slice(line.start, line.end);
  const leading = leadingInvisible.exec(written)?.[0];
  if (leading !== undefined) {
    return invisibleRun(text, spanAt(line.start, leading.length), startsLine(text, line.start));
  }
  const [prefix, gap] = afterIndicator.exec(written) ?? [];
  if (prefix !== undefined && gap !== undefined) {
    return invisibleRun(text, spanAt(line.start + prefix.length - gap.length, gap.length), true);
  }
  if (typographicDash.test(written) && startsLine(text, line.start)) {
    const span = spanAt(line.start);
    const message = 'This is a typographic dash or bullet, which starts no list item. Type "-".';
    return { span, message, edits: [{ ...span, text: '-' }], shapes: true };
  }
  if (typographicQuotes.test(written)) {
    const text = /^[‘’]/.test(written) ? "'" : '"';
    const edits = [spanAt(line.start), spanAt(line.end - 1)].map((span) => ({ ...span, text }));
    const message = 'These typographic quotes become part of the value. Type straight quotes.';
    return { span: line, message, edits, shapes: false };
  }
  const trailing = trailingInvisible.exec(written)?.[0];
  if (trailing === undefined) return undefined;
  return invisibleRun(text, spanAt(line.end - trailing.length, trailing.length), false);
}

function invisibleRun(text: string, span: Span, shapes: boolean): Omit<Pasted, 'certain'> {
  const run = text.slice(span.start, span.end);
  const isWide = new RegExp(`^[${wide}]`).test(run);
  const message = isWide
    ? `${codePoint(run)} looks like a space, but YAML reads it as text. Type an ordinary space.`
    : `An invisible character (${codePoint(run)}) becomes part of the text here. Remove it.`;
  const spaces = shapes ? run.replaceAll(/[\u200B\u2060\uFEFF]/g, '').replaceAll(/./g, ' ') : '';
  return { span, message, edits: [{ ...span, text: spaces }], shapes };
}

/** One finding for all of them, since they came with one paste. */
export function pastedFinding(all: readonly Pasted[]): TextFinding | undefined {
  const [first] = all;
  if (first === undefined) return undefined;
  const others = all.length > 1 ? ` The document has ${all.length - 1} more like it.` : '';
  const fix = { title: 'Replace pasted characters', edits: all.flatMap(({ edits }) => edits) };
  return fault(first.message + others, first.span, fix, 'pasted-character');
}
