import type { Fix, RuleId, Span, TextFinding } from '../../model/index.js';

/** What the parser can say by itself. `faults/` then looks for the slip behind it. */
export const refusals = {
  misaligned:
    'This line does not line up with the keys or list items above it. Indent it like those it belongs with, or remove it if it was pasted by mistake.',
  keyExpected:
    'A key and its colon are expected here, on one line. Check the colon and the indentation.',
  brackets: 'The brackets and commas here do not add up. Check them, and quote any that are text.',
  invalid: 'This is not valid YAML. Check the indentation, quotes and colons here.',
  noTag: 'YAML reads "!" as the start of a tag, and this is not one. Put the value in quotes.',
  unfitTag: 'The value does not fit this tag. Correct it, or remove the tag.',
  surplusProperty:
    'A value takes one anchor and one tag, and an alias takes none. Remove one, or quote the value.',
  noAnchor:
    'This alias names no anchor above it in the same document; anchors end at "---". Define the anchor first or, if the "*" is text, put the value in quotes.',
  endlessAlias:
    'This alias is inside the value that it names, so it would never end. Write the value out.',
  notFinite:
    'YAML reads this as infinity or not-a-number, which Kubernetes cannot store. Put it in quotes.',
  collectionAsKey: 'A map or list stands where a key belongs. If this is text, put it in quotes.',
  unfitKey: 'This key is empty, null or too large a number to become a JSON key. Put it in quotes.',
  unfitMerge: '"<<" merges only maps. Give it a map, an alias of a map, or a list of these.',
} as const;

/** A fault in the text. No such message quotes a value, which may be a Secret's. */
export function fault(
  message: string,
  { start, end }: Span,
  fix?: Fix,
  rule: RuleId = 'yaml-syntax',
): TextFinding {
  return { rule, path: [], message, span: { start, end }, ...(fix && { fix }) };
}

export function spanAt(start: number, length: number = 1): Span {
  return { start, end: start + length };
}

export function insertionFix(title: string, offset: number, text: string): Fix {
  return { title, edits: [{ start: offset, end: offset, text }] };
}
