import type { Span, TextEdit } from '../../model/index.js';
import type { Line } from './outline.js';

/** The edits that turn a run of lines into its moved form, comments within it included. */
export function editsOfMove(text: string, moved: readonly Line[], shift: number): TextEdit[] {
  return moved.flatMap((line, index) => {
    const nextStart = moved[index + 1]?.start ?? line.end;
    return [
      ...editLead(text, line),
      // The further lines of a quoted or flow value must stay deeper than its key.
      ...shiftLinesWithin(
        text,
        { start: line.contentStart, end: line.end },
        shift,
        line.column + 1,
      ),
      ...shiftLinesWithin(text, { start: line.end, end: nextStart }, shift, 0),
    ];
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

/** Shifts the lines that start within a span, though not to the left of a column. */
function shiftLinesWithin(text: string, span: Span, shift: number, floor: number): TextEdit[] {
  return [...text.slice(span.start, span.end).matchAll(/(?<=\n) *(?=\S)/g)].flatMap((indent) => {
    const start = span.start + indent.index;
    if (shift > 0) return { start, end: start, text: ' '.repeat(shift) };
    const removed = Math.min(-shift, indent[0].length - floor);
    return removed > 0 ? { start, end: start + removed, text: '' } : [];
  });
}
