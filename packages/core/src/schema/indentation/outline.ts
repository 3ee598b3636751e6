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
const properties = /^(?:[&!]\S*(?:\s+|$))+/;
const keyPattern =
  /^(?:"([^"]*)" *|'([^']*)' *|([^\s"'[{#|>*](?:[^:#]|:(?=\S)|(?<=\S)#)*)):(?:\s+|$)/;
const ignored = /^(?:\s*(?:#|$)|(?:---|\.\.\.)\s*(?:#|$)|%)/;
/** Tabs, explicit keys and stated indentation, around which no move is known to be safe. */
const unsupported = /^(?:\t|\? |[|>][+-]?\d)/;
/** YAML's limit for a key that is not marked with "?". */
const longestKey = 1024;
const forms: Readonly<Record<string, ValueForm>> = {
  '': 'none',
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
      lines.push(readLine(source, start, indent - literalColumn));
    } else if (!ignored.test(source)) {
      literalColumn = Infinity;
      const line = readWholeLine(text, source, start);
      if (line === undefined) return undefined;
      lines.push(line);
      start = line.end;
    }
    start = endOfLine(text, start) + 1;
  }
  return lines;
}

function ownerColumn(line: Line): number {
  return line.key === undefined ? (line.dashes.at(-1) ?? line.column - 1) : line.column;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

function readLine(source: string, start: number, literalIndent?: number): Line {
  const prefix = lead.exec(source)?.[0] ?? '';
  const dashes = prefix.includes('-') ? [...prefix.matchAll(/-/g)].map(({ index }) => index) : [];
  const content = source.slice(prefix.length).replace(properties, '');
  const entry = keyPattern.exec(content.slice(0, longestKey));
  const rest = content.slice(entry?.[0].length ?? 0).replace(properties, '');
  const value = rest.startsWith('#') ? '' : rest;
  const form = forms[value.charAt(0)] ?? 'plain';
  return {
    start,
    contentStart: start + prefix.length,
    end: start + source.length,
    dashes,
    column: prefix.length,
    key: entry?.[1] ?? entry?.[2] ?? entry?.[3]?.trimEnd(),
    form,
    value: form === 'plain' ? (value.split(/\s#/, 1)[0] ?? '').trimEnd() : value,
    literalIndent,
  };
}

function readWholeLine(text: string, source: string, start: number): Line | undefined {
  const line = readLine(source, start);
  if (unsupported.test(source.slice(line.column)) || unsupported.test(line.value)) return undefined;
  if (line.form !== 'quoted' && line.form !== 'flow-list' && line.form !== 'flow-map') return line;
  const end = endOfFlow(text, line.end - line.value.length);
  return end === undefined ? undefined : { ...line, end: Math.max(end, line.end) };
}

/** The end of the quoted or bracketed value that starts at an offset. */
function endOfFlow(text: string, start: number): number | undefined {
  const marks = /(?<![^\s,:[{])["']|(?<=\s)#|[[\]{}]/g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark !== null; mark = marks.exec(text)) {
    const [character] = mark;
    if (character === '#') marks.lastIndex = endOfLine(text, mark.index);
    else if (character === '[' || character === '{') depth++;
    else if (character === ']' || character === '}') depth--;
    else marks.lastIndex = closingQuote(text, mark.index) + 1;
    if (marks.lastIndex > text.length) return undefined;
    if (depth === 0) return marks.lastIndex;
  }
  return undefined;
}

function closingQuote(text: string, opening: number): number {
  const quote = text[opening];
  let index = opening + 1;
  while (index < text.length) {
    const isEscape = quote === '"' ? text[index] === '\\' : text.startsWith("''", index);
    if (!isEscape && text[index] === quote) break;
    index += isEscape ? 2 : 1;
  }
  return index;
}
