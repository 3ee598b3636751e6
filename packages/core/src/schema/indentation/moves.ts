import { indentOf, type Line } from './outline.js';
import type { Style } from './style.js';

/** One correction: a run of lines shifted together, perhaps with a dash added or removed. */
export interface Move {
  /** The indexes of its first and last lines. */
  readonly first: number;
  readonly last: number;
  /** Columns to the right, as measured after any dashes. */
  readonly shift: number;
  readonly dash?: DashChange;
}

export interface DashChange {
  readonly action: 'add' | 'remove';
  /** The columns from an added dash to its item. */
  readonly width: number;
  /** Whether the first line's siblings change too. */
  readonly onSiblings: boolean;
}

/** Whether a word is typed straight after a dash, as in `-name: a`. In `-v`, that may be meant. */
export function hasGluedDash({ key, value, dashes }: Line): boolean {
  return dashes.length === 0 && /^-[A-Za-z]/.test(key ?? value);
}

/** A line of the run that starts at `head`, as the move leaves it. */
export function movedLine(line: Line, head: Line, { shift, dash }: Omit<Move, 'last'>): Line {
  const column = line.column + shift;
  const dashes = line.dashes.map((dashColumn) => dashColumn + shift);
  const isSibling = indentOf(line) === indentOf(head) && line.dashes.length === head.dashes.length;
  if (dash === undefined || !(line === head || (dash.onSiblings && isSibling))) {
    return placed(line, column, dashes);
  }
  if (dash.action === 'remove') return placed(line, column, dashes.slice(1));
  if (!hasGluedDash(line)) return placed(line, column, [column - dash.width]);
  const unglued = { key: line.key?.slice(1), contentStart: line.contentStart + 1 };
  return { ...line, ...unglued, column: column + 1, dashes: [column + 1 - dash.width] };
}

function placed(line: Line, column: number, dashes: readonly number[]): Line {
  const { start, contentStart, end, key, form, value, literalIndent } = line;
  return { start, contentStart, end, dashes, column, key, form, value, literalIndent };
}

/** Each way to start a move on a line, given the columns that it could belong to. */
export function openings(
  first: number,
  head: Line,
  indents: readonly number[],
  style: Style,
): Omit<Move, 'last'>[] {
  const moves: Omit<Move, 'last'>[] = [];
  const widths = new Set([2, style.dashWidth]);
  for (const indent of indents) {
    if (indent !== indentOf(head)) moves.push({ first, shift: indent - indentOf(head) });
    for (const onSiblings of [false, true]) {
      if (head.dashes.length > 0) {
        const shift = indent + (head.column - (head.dashes[1] ?? head.column)) - head.column;
        moves.push({ first, shift, dash: { action: 'remove', width: 0, onSiblings } });
      } else if (!onSiblings || head.key === undefined) {
        for (const width of widths) {
          const shift = indent + width - head.column - Number(hasGluedDash(head));
          moves.push({ first, shift, dash: { action: 'add', width, onSiblings } });
        }
      }
    }
  }
  return moves;
}
