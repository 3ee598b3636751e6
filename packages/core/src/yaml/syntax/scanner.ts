import type { Span } from '../../model/index.js';
import { blockExtent } from './block-extent.js';
import { Code, codedText, codesMatching } from './codes.js';
import { isJson } from './json.js';
import type { Token, TokenType } from './tokens.js';

/**
 * Two other sets of rules serve text that is known to be broken. `forgiving` ends an open quote or
 * bracket where the indentation suggests, so that the lines below it keep their meaning.
 * `line-by-line` trusts no indentation, and stops at each line's end outside quotes and brackets.
 */
export type Rules = 'kubectl' | 'forgiving' | 'line-by-line';

const marker = /(---|\.\.\.)(?=[ \t\r\n])|%(YAML|TAG) [^\r\n]*/y;
const header = /[|>]([-+][1-9]?|[1-9][-+]?)?(?=[ \t]*[#\r\n])/y;
const anchorOrAlias = /[&*][\w-]+(?=[ \t\r\n,\]}])|\*[\w-]+(?=:)/y;
const tag = /[^ \t\r\n]+/y;
const blanks = /[ \t]*/y;
const restOfLine = /[^\r\n]*/y;
const lineWithKey = /[^\r\n#]*?:\s/y;
const isWordCode = codesMatching(/[\w./-]/);
const isBlankCode = codesMatching(/[ \t\r\n]/);
const endsFlowPlain = codesMatching(/[,?[\]{}]/);

/** Marks out a document's pieces by kubectl's rules, which predate YAML 1.2. Takes any text. */
export class Scanner {
  /** kubectl reads a JSON object by JSON's rules. */
  readonly json: boolean;
  /** Of the same length as the document, plus a final line break, and with LF for rarer breaks. */
  readonly text: string;
  /** Its characters that are neither printable ASCII, tabs nor line breaks. */
  readonly others: string;
  readonly comments: Span[] = [];
  /** Runs of space, from their first tab, where kubectl allows no tab. */
  readonly tabs: Span[] = [];
  /** The plain scalars that go beyond ASCII, and so may hold a pasted character. */
  readonly beyondAscii: Token[] = [];

  private readonly codes: Uint8Array;
  private readonly outerIndents: number[] = [];
  private indent = -1;
  private brackets = 0;
  private at = 0;
  private lineStart = 0;
  private leads = true;
  private followsPlain = false;
  private isBeyondAscii = false;
  /** The column of what would be a key, should a colon follow on its line; or else -1. */
  private keyColumn = -1;

  constructor(
    document: string,
    private readonly rules: Rules = 'kubectl',
  ) {
    this.json = /^\s*\{/.test(document) && isJson(document);
    const { text, codes, others } = codedText(document, this.json);
    this.text = text;
    this.codes = codes;
    this.others = others;
    if (text.startsWith('\uFEFF')) this.at = this.lineStart = 1;
  }

  next(): Token {
    this.skipSpace();
    const { at: start, lineStart, leads } = this;
    const column = start - lineStart;
    while (this.brackets === 0 && this.indent > column) this.indent = this.outerIndents.pop() ?? -1;
    const { indent, brackets } = this;
    const type = this.isBlank(start) ? 'end' : this.take(column);
    const isScalar = type === 'plain' || type === 'quoted' || type === 'alias' || type === 'stray';
    const wraps = lineStart !== this.lineStart;
    const isKey = isScalar && this.isAtColon(wraps);
    const token = { type, start, end: this.at, column, indent, brackets, leads, wraps, isKey };
    this.followsPlain = type === 'plain';
    if (this.followsPlain && this.isBeyondAscii) this.beyondAscii.push(token);
    return token;
  }

  /** Starts afresh at the start of a line. */
  restartAt(line: number): void {
    this.at = this.lineStart = line;
    this.brackets = 0;
  }

  /** The tokens that are left. */
  *[Symbol.iterator](): Generator<Token> {
    for (let token = this.next(); token.type !== 'end'; token = this.next()) yield token;
  }

  private take(column: number): TokenType {
    const code = this.codeAt(this.at);
    const inFlow = this.brackets > 0;
    if (column === 0 && this.pass(marker)) return 'marker';
    if (code === Code.colon && (inFlow || this.isBlank(this.at + 1))) {
      return this.indicator('colon', column);
    }
    if (code === Code.dash && this.isBlank(this.at + 1)) return this.indicator('dash', column);
    if (code === Code.question && (inFlow || this.isBlank(this.at + 1))) {
      return this.indicator('question', column);
    }
    if (code === Code.comma && inFlow) return this.indicator('comma', column);
    if (this.leads) this.keyColumn = column;
    this.leads = false;
    return isWordCode[code] === 1
      ? this.plain('plain')
      : this.content(String.fromCharCode(code), inFlow);
  }

  private indicator(type: TokenType, column: number): TokenType {
    this.at++;
    if (this.brackets > 0) return type;
    const followsKey = type === 'colon' && this.keyColumn >= 0;
    const blockColumn = followsKey ? this.keyColumn : column;
    if (blockColumn > this.indent) {
      this.outerIndents.push(this.indent);
      this.indent = blockColumn;
    }
    this.leads = !followsKey;
    this.keyColumn = -1;
    return type;
  }

  private content(character: string, inFlow: boolean): TokenType {
    switch (character) {
      case '"':
      case "'":
        return this.quoted(character);
      case '[':
      case '{':
        return this.bracket('open');
      case ']':
      case '}':
        return inFlow ? this.bracket('close') : this.plain('stray');
      case '!':
        this.pass(tag);
        return 'tag';
      case '&':
        return this.pass(anchorOrAlias) ? 'anchor' : this.plain('stray');
      case '*':
        return this.pass(anchorOrAlias) ? 'alias' : this.plain('stray');
      case '|':
      case '>':
        return inFlow ? this.plain('stray') : this.block();
      case '%':
      case '@':
      case '`':
      case ',':
        return this.plain('stray');
      default:
        return this.plain('plain');
    }
  }

  private bracket(type: 'open' | 'close'): TokenType {
    this.brackets += type === 'open' ? 1 : -1;
    this.at++;
    return type;
  }

  private quoted(quote: string): TokenType {
    const { text } = this;
    for (let at = this.at + 1; at < text.length; at++) {
      const character = text[at];
      if (character === '\n') {
        if (this.rules === 'forgiving' && !this.isInsideBlock(at + 1)) break;
        this.lineStart = at + 1;
      } else if (character === '\\' && quote === '"') {
        if (text[at + 1] !== '\n') at++;
      } else if (character === quote) {
        this.at = ++at;
        if (quote === '"' || text[at] !== "'") return 'quoted';
      }
    }
    if (this.rules !== 'forgiving') this.at = text.length;
    else this.at = this.endOf(restOfLine, Math.max(this.at, this.lineStart));
    return 'unclosed';
  }

  private plain(type: 'plain' | 'stray'): TokenType {
    this.isBeyondAscii = false;
    this.passWords(this.at);
    // What is not blank after its words ends it, such as the colon after a key.
    while (this.isBlank(this.at) && this.mayLeaveLine() && this.passFurtherLine());
    return type;
  }

  /** Passes a plain scalar's text on one line, but not the space after it. */
  private passWords(from: number): boolean {
    const { codes } = this;
    const inFlow = this.brackets > 0;
    let end = from;
    for (let at = from; ; at++) {
      while (isWordCode[codes[at] ?? 0] === 1) end = ++at;
      const code = this.codeAt(at);
      if (code === Code.space || code === Code.tab) continue;
      if (
        code === Code.lineFeed ||
        code === Code.carriageReturn ||
        (code === Code.hash && at > end)
      )
        break;
      if ((code === Code.colon && this.isBlank(at + 1)) || (inFlow && endsFlowPlain[code] === 1))
        break;
      if (code === Code.other) this.isBeyondAscii = true;
      end = at + 1;
    }
    if (end > from) this.at = end;
    return end > from;
  }

  private passFurtherLine(): boolean {
    const { text } = this;
    let line = -1;
    let next = this.at;
    for (; next < text.length; next++) {
      next = this.afterSpaces(next);
      const code = this.codeAt(next);
      if (code === Code.carriageReturn) continue;
      if (code === Code.lineFeed) line = next + 1;
      else if (code !== Code.tab) break;
      else if (line >= 0 && next - line <= this.indent) return false;
    }
    if (line < 0 || next === text.length || this.codeAt(next) === Code.hash) return false;
    const isForgiving = this.rules === 'forgiving';
    if (next - line <= this.indent && (this.brackets === 0 || isForgiving)) return false;
    if (next === line && text[next] !== '%' && this.endOf(marker, next) > next) return false;
    if ((isForgiving && this.endOf(lineWithKey, next) > next) || !this.passWords(next))
      return false;
    this.lineStart = line;
    return true;
  }

  private block(): TokenType {
    const { text, at: start } = this;
    if (!this.pass(header)) return this.plain('stray');
    if (!this.mayLeaveLine()) return 'block';
    const comment = { start: this.endOf(blanks, this.at), end: this.endOf(restOfLine, this.at) };
    const { margin, linesStart, linesEnd } = blockExtent(text, start, this.indent);
    const keepsBlankLines = text.slice(start, this.at).includes('+');
    for (let line = linesStart; line < linesEnd; line = text.indexOf('\n', line) + 1) {
      const end = this.endOf(restOfLine, line);
      if (keepsBlankLines || end > line + margin) this.at = end;
    }
    if (comment.start < comment.end && comment.end < this.at) this.comments.push(comment);
    return 'block';
  }

  private skipSpace(): void {
    const { text } = this;
    while (this.at < text.length) {
      const start = this.afterSpaces(this.at);
      const code = this.codeAt(start);
      this.at = start;
      if (code === Code.lineFeed || code === Code.carriageReturn) {
        if (!this.mayLeaveLine()) return;
        this.startLine();
      } else if (code === Code.hash) {
        this.pass(restOfLine);
        this.comments.push({ start, end: this.at });
        this.followsPlain = false;
      } else if (code === Code.tab) {
        this.pass(blanks);
        const isRefused = this.followsPlain ? start - this.lineStart <= this.indent : this.leads;
        if (isRefused) this.tabs.push({ start, end: this.at });
      } else {
        return;
      }
    }
  }

  private mayLeaveLine(): boolean {
    return this.rules !== 'line-by-line' || this.brackets > 0;
  }

  private startLine(): void {
    this.lineStart = ++this.at;
    this.keyColumn = -1;
    if (this.rules === 'forgiving' && this.brackets > 0 && !this.isInsideBlock(this.at)) {
      this.brackets = 0;
    }
    this.leads = this.brackets === 0;
  }

  /** Whether a line is indented into the present block, or has nothing that could end it. */
  private isInsideBlock(line: number): boolean {
    const first = this.afterSpaces(line);
    return first - line > this.indent || /[\s#\]}]/.test(this.text.charAt(first));
  }

  private isAtColon(wraps: boolean): boolean {
    const { text, json } = this;
    let at = this.at;
    while (at < text.length - 1 && (json ? this.isBlank(at) : this.isSpace(at))) at++;
    if (this.codeAt(at) !== Code.colon) return false;
    return json || (!wraps && (this.brackets > 0 || this.isBlank(at + 1)));
  }

  private afterSpaces(from: number): number {
    const { codes } = this;
    let at = from;
    while (codes[at] === Code.space) at++;
    return at;
  }

  private codeAt(at: number): Code {
    return this.codes[at] ?? Code.lineFeed;
  }

  private isSpace(at: number): boolean {
    return this.codeAt(at) === Code.space || this.codeAt(at) === Code.tab;
  }

  private isBlank(at: number): boolean {
    return isBlankCode[this.codes[at] ?? Code.lineFeed] === 1;
  }

  private endOf(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : from;
  }

  private pass(pattern: RegExp): boolean {
    const start = this.at;
    this.at = this.endOf(pattern, start);
    return this.at > start;
  }
}
