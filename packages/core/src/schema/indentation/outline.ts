import { limits } from '../../model/index.js';
import { pastedCharacters, Scanner, type Token } from '../../yaml/index.js';

/** What follows a line's dashes and key. `none` leaves the value to the lines below. */
export type ValueForm =
  'none' | 'plain' | 'quoted' | 'flow-list' | 'flow-map' | 'alias' | 'literal';

/** A line that is neither blank nor a comment, with any further lines of a quoted or flow value. */
export interface Line {
  /** Offsets in the text: of the line, of what follows its dashes, and of its end. */
  readonly start: number;
  readonly contentStart: number;
  readonly end: number;
  /** The columns of its list dashes. */
  readonly dashes: readonly number[];
  /** The column of what follows the dashes. */
  readonly column: number;
  readonly key: string | undefined;
  readonly form: ValueForm;
  /** The value's text on this line, without a comment. */
  readonly value: string;
  /** In a block scalar, how much further the line is indented than the scalar's first. */
  readonly literalIndent: number | undefined;
}

const lead = /^ *(?:-(?: +|$))*/;
const ignored = /^(?:\s*(?:#|$)|(?:---|\.\.\.)\s*(?:#|$)|%)/;
/** Tabs, explicit keys and stated indentation, around which no move is known to be safe. */
const unsupported = /^(?:\t|\? |[|>][+-]?\d)/;
const forms: Readonly<Record<string, ValueForm>> = {
  '"': 'quoted',
  "'": 'quoted',
  '[': 'flow-list',
  '{': 'flow-map',
  '*': 'alias',
  '|': 'literal',
  '>': 'literal',
};

export function indentOf(line: Line): number {
  return line.dashes[0] ?? line.column;
}

/**
 * Whether a map opens with a bare word, as while a key is being typed. YAML takes the word for the
 * value of the key above, and moving lines to fit that reading would wreck a correct block.
 */
export function hasUnfinishedKey(lines: readonly Line[]): boolean {
  return lines.some((line, index) => {
    const [above, below] = [lines[index - 1], lines[index + 1]];
    const isBareWord = line.key === undefined && line.form === 'plain' && line.dashes.length === 0;
    const opensBlock = above?.form === 'none' && above.column < line.column;
    const hasSibling = below?.key !== undefined && indentOf(below) === line.column;
    return isBareWord && opensBlock && hasSibling && line.literalIndent === undefined;
  });
}

/** Lists the lines of a document, broken or not; undefined where that cannot be done safely. */
export function outline(text: string): Line[] | undefined {
  if (text.length > limits.documentCharacters) return undefined;
  const scanner = new Scanner(text, 'line-by-line');
  const lines: Line[] = [];
  let literalColumn = Infinity;
  for (let start = 0; start < text.length;) {
    const end = endOfLine(text, start);
    const source = text.slice(start, end).trimEnd();
    const indent = source.search(/[^ ]/);
    const previous = lines.at(-1);
    if (indent >= 0 && previous?.form === 'literal' && previous.literalIndent === undefined) {
      literalColumn = indent > ownerColumn(previous) ? indent : Infinity;
    }
    if (indent >= literalColumn) {
      lines.push(readLine(scanner, source, start, indent - literalColumn).line);
    } else if (!ignored.test(source)) {
      literalColumn = Infinity;
      const { line, value } = readLine(scanner, source, start);
      const valueEnd = endOfValue(scanner, value);
      const isUnsupported =
        unsupported.test(source.slice(line.column)) || unsupported.test(line.value);
      if (valueEnd === undefined || isUnsupported) return undefined;
      start = Math.max(line.end, valueEnd);
      lines.push({ ...line, end: start });
    }
    start = endOfLine(text, start) + 1;
  }
  // What only looks like a space or a dash must be replaced first.
  return pastedCharacters(scanner).some(({ shapes }) => shapes) ? undefined : lines;
}

function ownerColumn(line: Line): number {
  return line.key === undefined ? (line.dashes.at(-1) ?? line.column - 1) : line.column;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

/** Leaves the scanner after the first token of the value. */
function readLine(
  scanner: Scanner,
  source: string,
  start: number,
  literalIndent?: number,
): { line: Line; value: Token } {
  const { text } = scanner;
  const prefix = lead.exec(source)?.[0] ?? '';
  const dashes = prefix.includes('-') ? [...prefix.matchAll(/-/g)].map(({ index }) => index) : [];
  scanner.restartAt(start);
  const first = nextContent(scanner, start + prefix.length);
  const value = first.isKey ? nextContent(scanner, scanner.next().end) : first;
  const form = value.type === 'end' ? 'none' : (forms[text.charAt(value.start)] ?? 'plain');
  const lineEnd = start + source.length;
  const rest = text.slice(value.start, lineEnd);
  const quotes = first.type === 'quoted' ? 1 : 0;
  const line = {
    start,
    contentStart: start + prefix.length,
    end: lineEnd,
    dashes,
    column: prefix.length,
    key: first.isKey ? text.slice(first.start + quotes, first.end - quotes) : undefined,
    form,
    value: form === 'plain' ? (rest.split(/\s#/, 1)[0] ?? '').trimEnd() : rest,
    literalIndent,
  };
  return { line, value };
}

/** The first token from an offset on that is no anchor or tag. */
function nextContent(scanner: Scanner, from: number): Token {
  let token = scanner.next();
  while (
    token.type === 'anchor' ||
    token.type === 'tag' ||
    (token.type === 'dash' && token.start < from)
  ) {
    token = scanner.next();
  }
  return token;
}

/** Undefined if a quote or bracket is never closed. */
function endOfValue(scanner: Scanner, first: Token): number | undefined {
  if (first.type === 'end') return 0;
  if (first.type !== 'open') return first.type === 'unclosed' ? undefined : first.end;
  for (const { type, brackets, end } of scanner) if (type === 'close' && brackets === 1) return end;
  return undefined;
}
