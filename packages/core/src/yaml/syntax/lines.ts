import type { Span } from '../../model/index.js';

/** 1-based; columns count UTF-16 code units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Turns offsets into positions and back. Lines end as in editors: with LF, CRLF or CR. */
export class LineIndex {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    const lines = text.replaceAll(/\r(?!\n)/g, '\n');
    for (let end = lines.indexOf('\n'); end !== -1; end = lines.indexOf('\n', end + 1)) {
      this.starts.push(end + 1);
    }
  }

  positionAt(offset: number): Position {
    const within = Math.max(0, Math.min(offset, this.text.length));
    const index = lastAtOrBefore(this.starts, within);
    return { line: index + 1, column: within - (this.starts[index] ?? 0) + 1 };
  }

  /** A position past the end of its line, or of the text, gives that end. */
  offsetAt({ line, column }: Position): number {
    const start = this.starts[Math.max(0, line - 1)] ?? this.text.length;
    const next = this.starts[Math.max(1, line)];
    const end =
      next === undefined ? this.text.length : lineEnd(this.text, Math.max(start, next - 2));
    return Math.min(start + Math.max(0, column - 1), end);
  }
}

/** The index of the last of the ascending offsets that is not past `offset`, or -1. */
export function lastAtOrBefore(offsets: readonly number[], offset: number): number {
  let low = 0;
  let high = offsets.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((offsets[middle] ?? Infinity) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function isBreak(character: string | undefined): boolean {
  return character === '\n' || character === '\r';
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !isBreak(text[start - 1])) start--;
  return start === 0 && offset > 0 && text.startsWith('\uFEFF') ? 1 : start;
}

/** Where the line's break starts. The search gives up at `limit`. */
export function lineEnd(text: string, offset: number, limit: number = text.length): number {
  let end = offset;
  while (end < limit && !isBreak(text[end])) end++;
  return end;
}

export function nextLineStart(text: string, offset: number): number {
  const end = lineEnd(text, offset);
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

/** 0-based. */
export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

export function startsLine(text: string, offset: number): boolean {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start === 0 || isBreak(text[start - 1]) || text[start - 1] === '\uFEFF';
}

export function onOneLine(text: string, start: number, end: number): boolean {
  return lineEnd(text, start, end) >= end;
}

/** The part of a span on its first line, without trailing space. */
export function firstLine(text: string, { start, end }: Span): Span {
  return { start, end: start + text.slice(start, lineEnd(text, start, end)).trimEnd().length };
}

export function lineBreakOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}
