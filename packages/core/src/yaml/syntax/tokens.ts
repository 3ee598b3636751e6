import type { Span } from '../../model/index.js';

export type TokenType =
  | 'plain'
  | 'quoted'
  | 'unclosed'
  /** A block scalar, from its `|` or `>` to the end of its last line with text. */
  | 'block'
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
  | 'stray'
  | 'end';

export interface Token extends Span {
  readonly type: TokenType;
  /** 0-based, like `indent`. */
  readonly column: number;
  /** The column of the block map or list that it is in, or -1. */
  readonly indent: number;
  /** How many brackets are open before it. */
  readonly brackets: number;
  /** Whether only indentation and dashes stand before it, so that it may start a map or list. */
  readonly leads: boolean;
  /** Whether a plain or quoted scalar goes on past the end of its first line. */
  readonly wraps: boolean;
  /** Whether it is on one line with a colon after it. */
  readonly isKey: boolean;
}

/** A document's tokens, with the text that they were found in. */
export interface Scan {
  readonly text: string;
  readonly tokens: readonly Token[];
}
