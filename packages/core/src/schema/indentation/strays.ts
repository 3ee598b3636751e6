// A line that was pasted by mistake, such as a heredoc's EOF, must not be repaired into the
// manifest. So a repair needs a sign that the line is meant: a known field, or a place in line.
import { definitions } from '@yurt-toolkit/schemas';
import type { Fix } from '../../model/index.js';
import type { Move } from './moves.js';
import { indentOf, type Line, outline } from './outline.js';
import type { Entry } from './reading.js';
import { isFieldName } from './schema.js';

/** A slip of the hand moves a line by at most two levels. */
export const longestSlip = 4;

/** Whether a move would take in a line of which nothing shows that it belongs there. */
export function movesStrayLine(
  head: Line,
  { shift, dash }: Move,
  moved: Entry | undefined,
): boolean {
  if (head.dashes.length > 0) return false;
  if (head.key === undefined) {
    const standsInList = shift === 0 || shift === dash?.width;
    return dash === undefined ? head.literalIndent === undefined : !standsInList;
  }
  if (moved?.block.shape?.type === 'object') return moved.shape === undefined;
  const isNear = head.column > 0 && Math.abs(shift) <= longestSlip;
  return !isNear && !/^[\w.-]+\/[\w.-]+$/.test(head.key);
}

/** The same for the repair of a syntax error, which may make a key or an item of any word. */
export function repairsStrayLine(text: string, { edits: [edit] }: Fix): boolean {
  const lines = outline(text) ?? [];
  const index = lines.findLastIndex(({ start }) => edit !== undefined && start <= edit.start);
  const line = lines[index];
  if (line?.form !== 'plain' || line.key !== undefined || line.dashes.length > 0) return false;
  const word = /^\w+(?=:|$)/.exec(line.value)?.[0] ?? '';
  if (definitions.some((definition) => isFieldName(word, definition))) return false;
  if (edit?.text === ':' || line.column === 0) return true;
  const isItem = line.value.startsWith('-');
  const isLevel = (other: Line | undefined): boolean =>
    isItem ? other?.dashes[0] === line.column : other?.column === line.column;
  const [above, below] = [lines[index - 1], lines[index + 1]];
  const opensBlock = above?.form === 'none' && indentOf(above) <= line.column;
  return !opensBlock && !isLevel(above) && !isLevel(below);
}
