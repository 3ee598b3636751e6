import type { JsonScalar } from '../../model/index.js';
import { plainValue } from './scalars.js';

const lineFeed = 0x0a;
const carriageReturn = 0x0d;
const space = 0x20;
const doubleQuote = 0x22;
const hash = 0x23;
const singleQuote = 0x27;
const dash = 0x2d;
const colon = 0x3a;
const backslash = 0x5c;

const wordCharacters = bytesMatching(/[\w./-]/);
const plainStarts = bytesMatching(/[\w$(./+=~-]/);
const longestKey = 500;

/** Keys met before, by a 15-bit hash. V8 is much quicker with a string that it knows. */
const knownKeys = new Map<number, string>();

const encoder = new TextEncoder();

/**
 * Walks a text for `readEverydayYaml`, and gives undefined for what it cannot vouch for. It never
 * passes a character outside ASCII, so a position in the bytes is also one in the text.
 */
export class Cursor {
  /** Of the key or dash that starts the present line or list item; -1 at the end of the text. */
  column = -1;
  at = 0;
  private readonly bytes: Uint8Array;

  constructor(private readonly text: string) {
    this.bytes = encoder.encode(text.endsWith('\n') ? text : `${text}\n`);
    this.startLine();
  }

  /** Passes a key and its colon, if the key is an ordinary string. */
  key(): string | undefined {
    let end = this.at;
    let hashed = 0;
    for (; wordCharacters[this.byte(end)] === 1; end++) {
      hashed = (hashed * 31 + this.byte(end)) & 0x7fff;
    }
    if (this.byte(end) !== colon || this.byte(end + 1) > space) return undefined;
    let key = knownKeys.get(hashed);
    if (key === undefined || !this.spells(key, end)) {
      key = ordinaryKey(this.text.slice(this.at, end));
      if (key === undefined) return undefined;
      knownKeys.set(hashed, key);
    }
    this.at = end + 1;
    return key;
  }

  scalar(isInBrackets: boolean): JsonScalar | undefined {
    const first = this.skipSpaces();
    if (first === doubleQuote || first === singleQuote) return this.quoted(first);
    const start = this.at;
    const isLoneDash = first === dash && wordCharacters[this.byte(start + 1)] !== 1;
    if (plainStarts[first] !== 1 || isLoneDash) return undefined;
    this.at = isInBrackets ? this.wordEnd() : this.plainEnd();
    if (this.at === start) return undefined;
    const value = plainValue(this.text.slice(start, this.at));
    return typeof value === 'number' && !Number.isFinite(value) ? undefined : value;
  }

  pass(character: string): boolean {
    if (this.skipSpaces() !== character.charCodeAt(0)) return false;
    this.at++;
    return true;
  }

  isAtKey(): boolean {
    const end = this.wordEnd();
    return this.byte(end) === colon && this.byte(end + 1) <= space;
  }

  isAtDash(): boolean {
    return this.byte(this.at) === dash && this.byte(this.at + 1) === space;
  }

  passDash(): void {
    const start = this.at++;
    this.skipSpaces();
    this.column += this.at - start;
  }

  /** Moves to the next line with content, if this one has no more. */
  endLine(): boolean {
    if (!this.passRestOfLine()) return false;
    this.startLine();
    return true;
  }

  private startLine(): void {
    while (this.at < this.bytes.length) {
      const start = this.at;
      if (!this.passRestOfLine()) {
        this.column = this.at - start;
        return;
      }
    }
    this.column = -1;
  }

  private passRestOfLine(): boolean {
    const first = this.skipSpaces();
    let end = this.at;
    if (first === hash && (end === 0 || this.byte(end - 1) <= space)) {
      while (isPrintable(this.byte(end))) end++;
    }
    if (this.byte(end) === carriageReturn) end++;
    if (this.byte(end) !== lineFeed) return false;
    this.at = end + 1;
    return true;
  }

  /** Gives the byte after them. */
  skipSpaces(): number {
    let end = this.at;
    while (this.byte(end) === space) end++;
    this.at = end;
    return this.byte(end);
  }

  private quoted(quote: number): string | undefined {
    const start = this.at + 1;
    for (let end = start; isPrintable(this.byte(end)) && this.byte(end) !== backslash; end++) {
      if (this.byte(end) !== quote) continue;
      this.at = end + 1;
      return this.text.slice(start, end);
    }
    return undefined;
  }

  /** A plain value ends before " #" or ": ", and has no spaces at its end. */
  private plainEnd(): number {
    let end = this.at;
    for (let at = end; ; at++) {
      const byte = this.byte(at);
      if (byte === space) continue;
      if (!isPrintable(byte) || (byte === hash && at > end)) return end;
      if (byte === colon && this.byte(at + 1) <= space) return end;
      end = at + 1;
    }
  }

  private wordEnd(): number {
    let end = this.at;
    while (wordCharacters[this.byte(end)] === 1) end++;
    return end;
  }

  private spells(key: string, end: number): boolean {
    if (key.length !== end - this.at) return false;
    for (let index = 0; index < key.length; index++) {
      if (key.charCodeAt(index) !== this.byte(this.at + index)) return false;
    }
    return true;
  }

  private byte(at: number): number {
    return this.bytes[at] ?? 0;
  }
}

/** Gives V8's own copy of a key, which unlike a slice does not keep the whole file in memory. */
function ordinaryKey(written: string): string | undefined {
  const isOrdinary =
    written.length <= longestKey && /^[A-Za-z]/.test(written) && plainValue(written) === written;
  return isOrdinary ? Object.keys({ [written]: true })[0] : undefined;
}

function isPrintable(byte: number): boolean {
  return byte >= space && byte < 0x7f;
}

function bytesMatching(pattern: RegExp): Uint8Array {
  const table = new Uint8Array(0x100);
  for (let byte = space; byte < 0x7f; byte++) {
    if (pattern.test(String.fromCharCode(byte))) table[byte] = 1;
  }
  return table;
}
