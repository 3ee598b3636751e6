import type { Span } from '../../model/index.js';

export type TokenType =
  | 'plain'
  | 'quoted'
  | 'unclosed'
  /** The `|` or `>` of a block scalar, whose lines give no token. */
  | 'header'
  | 'alias'
  | 'anchor'
  | 'tag'
  | 'open'
  | 'close'
  | 'comma'
  | 'colon'
  | 'dash'
  | 'question'
  /** `---`, `...` or a `%` directive. */
  | 'marker'
  /** Starts with a character that may not start a value. */
  | 'stray';

export interface Token extends Span {
  readonly type: TokenType;
  /** 0-based, like `indent`. */
  readonly column: number;
  /** The column of the block map or list that it is in, or -1. */
  readonly indent: number;
  /** How many brackets are open before it. */
  readonly brackets: number;
}

export interface Scan {
  /** kubectl reads a JSON object by JSON's rules. */
  readonly json: boolean;
  /** Of the same length as the document, plus a final line break, and with LF for rarer breaks. */
  readonly text: string;
  readonly tokens: readonly Token[];
  readonly comments: readonly Span[];
  /** Runs of space, from their first tab, where kubectl allows no tab. */
  readonly tabs: readonly Span[];
  /** The other such runs, in a block map or list. */
  readonly harmlessTabs: readonly Span[];
}

const marker = /(---|\.\.\.)(?=[ \t\r\n])|%(YAML|TAG) [^\r\n]*/y;
const header = /[|>]([-+][1-9]?|[1-9][-+]?)?(?=[ \t]*[#\r\n])/y;
const anchorOrAlias = /[&*][\w-]+(?=[ \t\r\n,\]}])|\*[\w-]+(?=:)/y;
const tag = /[^ \t\r\n]+/y;
const spaces = / */y;
const blanks = /[ \t]*/y;
const whitespace = /[ \t\r\n]*/y;
const restOfLine = /[^\r\n]*/y;
const plainEnd = /[\r\n]|:[ \t\r\n]|[ \t]#/g;
const flowPlainEnd = /[\r\n,?[\]{}]|:[ \t\r\n]|[ \t]#/g;

/** Marks out a document's pieces by kubectl's rules, which predate YAML 1.2. Takes any text. */
export function scan(document: string): Scan {
  const json = /^\s*\{/.test(document) && isJson(document);
  const text = document.replaceAll(json ? /\r(?!\n)/g : /\r(?!\n)|[\x85\u2028\u2029]/g, '\n');
  return { json, ...new Scanner(text.endsWith('\n') ? text : `${text}\n`).run() };
}

class Scanner {
  private readonly tokens: Token[] = [];
  private readonly comments: Span[] = [];
  private readonly tabs: Span[] = [];
  private readonly harmlessTabs: Span[] = [];
  private readonly outerIndents: number[] = [];
  private indent = -1;
  private brackets = 0;
  private at: number;
  private lineStart: number;
  private keyMayStart = true;
  /** The column of what would be a key, should a colon follow on its line. */
  private keyColumn: number | undefined;

  constructor(private readonly text: string) {
    this.at = this.lineStart = text.startsWith('\uFEFF') ? 1 : 0;
  }

  run(): Omit<Scan, 'json'> {
    const { text, tokens, comments, tabs, harmlessTabs } = this;
    while (this.skipSpace()) {
      const start = this.at;
      const column = start - this.lineStart;
      while (this.brackets === 0 && this.indent > column) {
        this.indent = this.outerIndents.pop() ?? -1;
      }
      const { indent, brackets } = this;
      const type = this.indicator(column) ?? this.content(column);
      tokens.push({ type, start, end: this.at, column, indent, brackets });
      if (type === 'header') this.skipBlockScalar(text.slice(start, this.at));
    }
    return { text, tokens, comments, tabs, harmlessTabs };
  }

  private endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : from;
  }

  private take(pattern: RegExp): boolean {
    const start = this.at;
    this.at = this.endOf(pattern, start);
    return this.at > start;
  }

  /** False at the end of the text. */
  private skipSpace(): boolean {
    let followsPlain = this.tokens.at(-1)?.type === 'plain';
    for (;;) {
      this.take(spaces);
      const start = this.at;
      const character = this.text[start];
      if (character === '\t') {
        this.take(blanks);
        const refused = followsPlain
          ? start - this.lineStart <= this.indent
          : this.brackets === 0 && this.keyMayStart;
        if (refused) this.tabs.push({ start, end: this.at });
        else if (this.indent >= 0) this.harmlessTabs.push({ start, end: this.at });
      } else if (character === '#') {
        this.take(restOfLine);
        this.comments.push({ start, end: this.at });
        followsPlain = false;
      } else if (character === '\n' || character === '\r') {
        this.lineStart = ++this.at;
        if (this.brackets === 0) this.keyMayStart = true;
        this.keyColumn = undefined;
      } else {
        return character !== undefined;
      }
    }
  }

  private indicator(column: number): TokenType | undefined {
    if (column === 0 && this.take(marker)) return 'marker';
    const character = this.text.charAt(this.at);
    const inFlow = this.brackets > 0;
    const standsAlone = ' \t\r\n'.includes(this.text.charAt(this.at + 1));
    let type: TokenType;
    if (character === '-' && standsAlone) type = 'dash';
    else if (character === '?' && (standsAlone || inFlow)) type = 'question';
    else if (character === ':' && (standsAlone || inFlow)) type = 'colon';
    else if (character === ',' && inFlow) type = 'comma';
    else return undefined;
    this.at++;
    if (inFlow) return type;
    const keyColumn = type === 'colon' ? this.keyColumn : undefined;
    if ((keyColumn ?? column) > this.indent) {
      this.outerIndents.push(this.indent);
      this.indent = keyColumn ?? column;
    }
    this.keyMayStart = keyColumn === undefined;
    this.keyColumn = undefined;
    return type;
  }

  private content(column: number): TokenType {
    if (this.keyMayStart && this.brackets === 0) this.keyColumn = column;
    this.keyMayStart = false;
    const character = this.text.charAt(this.at);
    if (character === '"' || character === "'") return this.quoted(character);
    if ('[{'.includes(character) || (']}'.includes(character) && this.brackets > 0)) {
      const opens = '[{'.includes(character);
      this.brackets += opens ? 1 : -1;
      this.at++;
      return opens ? 'open' : 'close';
    }
    if (character === '!' && this.take(tag)) return 'tag';
    if (this.take(anchorOrAlias)) return character === '&' ? 'anchor' : 'alias';
    if (this.brackets === 0 && this.take(header)) return 'header';
    this.plain();
    return '&*|>%@`,]}'.includes(character) ? 'stray' : 'plain';
  }

  private quoted(quote: string): TokenType {
    const { text } = this;
    for (let at = this.at + 1; at < text.length; at++) {
      const character = text[at];
      if (quote === '"' ? character === '\\' : text.startsWith("''", at)) at++;
      else if (character === '\n') this.lineStart = at + 1;
      else if (character === quote) {
        this.at = at + 1;
        return 'quoted';
      }
    }
    this.at = text.length;
    return 'unclosed';
  }

  private plain(): void {
    const { text } = this;
    const terminator = this.brackets > 0 ? flowPlainEnd : plainEnd;
    for (let from = this.at, lineStart = this.lineStart; ;) {
      terminator.lastIndex = from;
      let end = terminator.exec(text)?.index ?? text.length;
      if (end === from) return;
      const next = this.endOf(whitespace, end);
      while (text[end - 1] === ' ' || text[end - 1] === '\t') end--;
      this.at = end;
      this.lineStart = lineStart;
      if (this.endOf(blanks, end) === next) return;
      const gap = text.slice(end, next);
      const column = gap.length - gap.lastIndexOf('\n') - 1;
      if (text[next] === '#' || (this.brackets === 0 && column <= this.indent)) return;
      const isEarlyTab = (line: string): boolean => line.slice(0, this.indent + 1).includes('\t');
      if (gap.split('\n').slice(1).some(isEarlyTab)) return;
      if (column === 0 && text[next] !== '%' && this.endOf(marker, next) > next) return;
      from = next;
      lineStart = next - column;
    }
  }

  private skipBlockScalar(indicators: string): void {
    const { text } = this;
    this.take(blanks);
    const start = this.at;
    if (this.take(restOfLine)) this.comments.push({ start, end: this.at });
    const stated = /\d/.exec(indicators)?.[0];
    const least = Math.max(1, this.indent + 1);
    let margin = stated === undefined ? undefined : least - 1 + Number(stated);
    for (let line = text.indexOf('\n', this.at) + 1; line < text.length;) {
      const first = this.endOf(spaces, line);
      const end = this.endOf(restOfLine, first);
      if (end > first) {
        if (margin === undefined && text[first] === '\t') return;
        margin ??= Math.max(least, first - line);
        if (first - line < margin) return;
      }
      this.at = end;
      line = text.indexOf('\n', end) + 1;
    }
  }
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
