// A line that was pasted by mistake, such as a heredoc's EOF, must not be repaired into the
// manifest. So a repair needs a sign that the line is meant: a known field, or a place in line.
import { definitions } from '@yurt-toolkit/schemas';
import type { Fix } from '../../model/index.js';
import { hasGluedDash } from './moves.js';
import { indentOf, type Line, outline } from './outline.js';
import { isFieldName } from './schema.js';
import type { Trial } from './search.js';

/** A slip of the hand moves a line by at most two levels. */
export const longestSlip = 4;

/** Whether a move would take in a line of which too little shows that it belongs there. */
export function movesStrayLine({ move, atHead }: Trial, lines: readonly Line[]): boolean {
  const [head, below] = [lines[move.first], lines[move.last + 1]];
  if (head === undefined || head.literalIndent !== undefined) return false;
  const { entry } = atHead;
  const isSlip = Math.abs(move.shift) <= longestSlip;
  if (head.key !== undefined) {
    if (entry?.block.shape?.type === 'object') return entry.shape === undefined;
    return !(isSlip && indentOf(head) > 0) && !/^[\w.-]+\/[\w.-]+$/.test(head.key);
  }
  if (hasGluedDash(head)) return true;
  // Any text would do as an item, so one without a key needs three of these four signs.
  const hasDash = head.dashes.length > 0;
  const isNear = hasDash
    ? isSlip && (indentOf(head) > 0 || below !== undefined)
    : move.shift === 0 || move.shift === move.dash?.width;
  const fillsGap =
    below !== undefined &&
    entry?.block.isList === true &&
    (entry.step === 0 || below.dashes[0] === entry.block.column);
  return [hasDash, isNear, !isProse(head), fillsGap].filter(Boolean).length < 3;
}

export function isProse(line: Line | undefined): boolean {
  return line?.form === 'plain' && line.key === undefined && /\s/.test(line.value);
}

/** Whether a line is a field that lacks its colon or the space after it. No move cures that. */
export function isBrokenKey({ key, form, dashes, value }: Line): boolean {
  if (key !== undefined || form !== 'plain') return false;
  const word = (dashes.length > 0 ? /^\w+(?=:)/ : /^\w+(?=:|$)/).exec(value)?.[0] ?? '';
  return definitions.some((definition) => isFieldName(word, definition));
}

/** The same for the repair of a syntax error, which may make a key or an item of any word. */
export function repairsStrayLine(text: string, { edits: [edit] }: Fix): boolean {
  const lines = outline(text) ?? [];
  const index = lines.findLastIndex(({ start }) => edit !== undefined && start <= edit.start);
  const line = lines[index];
  if (line?.form !== 'plain' || line.key !== undefined || line.dashes.length > 0) return false;
  if (isBrokenKey(line)) return false;
  if (edit?.text === ':' || line.column === 0 || /^-.*\s/.test(line.value)) return true;
  const isItem = line.value.startsWith('-');
  const isLevel = (other: Line | undefined): boolean =>
    isItem ? other?.dashes[0] === line.column : other?.column === line.column;
  const [above, below] = [lines[index - 1], lines[index + 1]];
  const opensBlock = above?.form === 'none' && indentOf(above) <= line.column;
  return !opensBlock && !isLevel(above) && !isLevel(below);
}
