import type { TextEdit } from '../../model/index.js';
import { lastAtOrBefore } from '../syntax/lines.js';

/** Applies edits that don't overlap. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of inOrder(edits)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** Maps offsets in the edited text back to the original. `edits` are in the order of the text. */
export function offsetMapper(edits: readonly TextEdit[]): (offset: number) => number {
  let growth = 0;
  const starts = edits.map(({ start, end, text }) => {
    const shifted = start + growth;
    growth += text.length - (end - start);
    return shifted;
  });
  return (offset) => {
    const index = lastAtOrBefore(starts, offset);
    const edit = edits[index];
    if (edit === undefined) return offset;
    const past = offset - (starts[index] ?? 0);
    return past < edit.text.length ? edit.start : edit.end + past - edit.text.length;
  };
}

export function inOrder(edits: readonly TextEdit[]): TextEdit[] {
  return edits.toSorted((left, right) => left.start - right.start || left.end - right.end);
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

export function deletion(start: number, end: number): TextEdit {
  return { start, end, text: '' };
}

/** One list of edits to the original text that does what `first`, and then `second`, would. */
export function composeEdits(first: readonly TextEdit[], second: readonly TextEdit[]): TextEdit[] {
  return inOrder(second).reduceRight(absorb, inOrder(first));
}

/** Adds an edit, whose offsets count in the edited text, joining it with those that it touches. */
function absorb(edits: TextEdit[], edit: TextEdit): TextEdit[] {
  let growth = 0;
  const placed = edits.map((earlier) => {
    const from = earlier.start + growth;
    const to = from + earlier.text.length;
    growth = to - earlier.end;
    return { earlier, from, to };
  });
  const before = placed.filter(({ to }) => to < edit.start);
  const touched = placed.filter(({ from, to }) => to >= edit.start && from <= edit.end);
  const original = (offset: number, preceding: (typeof placed)[number] | undefined): number =>
    preceding === undefined ? offset : preceding.earlier.end + Math.max(0, offset - preceding.to);

  const [first] = touched;
  const last = touched.at(-1);
  const start = Math.min(original(edit.start, before.at(-1)), first?.earlier.start ?? Infinity);
  const end = original(edit.end, last ?? before.at(-1));
  const prefix = first?.earlier.text.slice(0, Math.max(0, edit.start - first.from)) ?? '';
  const suffix = last?.earlier.text.slice(edit.end - last.from) ?? '';
  return edits.toSpliced(before.length, touched.length, {
    start,
    end,
    text: prefix + edit.text + suffix,
  });
}
