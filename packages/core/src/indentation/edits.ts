import type { TextEdit } from '../model/index.js';
import type { Line } from './outline.js';

/** The edits that turn a run of lines into its moved form, comments within it included. */
export function editsOfMove(
  text: string,
  written: readonly Line[],
  moved: readonly Line[],
  shift: number,
): TextEdit[] {
  return moved.flatMap((line, index) => {
    const end = written[index + 1]?.start ?? line.end;
    return [...editLead(text, line), ...shiftLinesWithin(text, line.contentStart, end, shift)];
  });
}

function editLead(text: string, line: Line): TextEdit[] {
  const written = text.slice(line.start, line.contentStart);
  const dashes = line.dashes.reduce((lead, column) => `${lead.padEnd(column)}-`, '');
  const lead = dashes.padEnd(line.column);
  if (lead === written) return [];
  let kept = 0;
  while (kept < lead.length && lead.at(-1 - kept) === written.at(-1 - kept)) kept++;
  const end = line.contentStart - kept;
  return [{ start: line.start, end, text: lead.slice(0, lead.length - kept) }];
}

/** Shifts the comments and continued values that start between two offsets. */
function shiftLinesWithin(text: string, from: number, to: number, shift: number): TextEdit[] {
  if (shift === 0) return [];
  return [...text.slice(from, to).matchAll(/\n( +)(?=\S)|\n(?=[^\s#])/g)].map((match) => {
    const start = from + match.index + 1;
    const removed = Math.min(Math.max(0, -shift), match[1]?.length ?? 0);
    return { start, end: start + removed, text: ' '.repeat(Math.max(0, shift)) };
  });
}

/** Maps offsets in the edited text back to the original. `edits` are in the order of the text. */
export function offsetMapper(edits: readonly TextEdit[]): (offset: number) => number {
  let growth = 0;
  const landed = edits.map((edit) => {
    const start = edit.start + growth;
    growth += edit.text.length - (edit.end - edit.start);
    return { edit, start, end: start + edit.text.length };
  });
  return (offset) => {
    const nearest = landed.findLast(({ start }) => start <= offset);
    if (nearest === undefined) return offset;
    return offset < nearest.end ? nearest.edit.start : nearest.edit.end + offset - nearest.end;
  };
}
