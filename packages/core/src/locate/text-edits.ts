import type { TextEdit } from '../model/finding.js';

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
  const before: TextEdit[] = [];
  const after: TextEdit[] = [];
  let { start, text } = edit;
  let end: number | undefined;
  let growth = 0;
  for (const earlier of edits) {
    const from = earlier.start + growth;
    const to = from + earlier.text.length;
    if (from > edit.end || after.length > 0) {
      after.push(earlier);
      continue;
    }
    growth = to - earlier.end;
    if (to < edit.start) {
      before.push(earlier);
      start = edit.start - growth;
      continue;
    }
    if (from <= edit.start) {
      start = earlier.start;
      text = earlier.text.slice(0, edit.start - from) + text;
    }
    if (to >= edit.end) {
      end = earlier.end;
      text += earlier.text.slice(edit.end - from);
    }
  }
  return [...before, { start, end: end ?? edit.end - growth, text }, ...after];
}
