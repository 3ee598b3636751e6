import { isObject, type Json, type Span, type TextFinding } from '../model/index.js';
import { causeOf } from './faults/cause.js';
import { controlCharacter, pastedCharacters, pastedFinding } from './faults/characters.js';
import { refusedSeparator } from './faults/foreign.js';
import { repeatedKeys } from './faults/repeats.js';
import { fault } from './syntax/fault.js';
import { columnOf, firstLine, lineEnd, lineStart } from './syntax/lines.js';
import { parse, type ParsedText } from './syntax/parser.js';
import { valuesOf } from './syntax/values.js';

export interface Reading {
  /** Undefined after a syntax error, and null for an empty document. */
  readonly value: Json | undefined;
  readonly findings: TextFinding[];
}

/** Reads one document of `splitDocuments` as kubectl does. Throws `LimitError`. */
export function readDocument(text: string): Reading {
  const separator = refusedSeparator(text);
  if (separator !== undefined) return refused(text, separator);
  const parsed = parse(text);
  const control = controlCharacter(parsed.scanner);
  if (control !== undefined) return refused(text, control);
  if (parsed.fault !== undefined) return refused(text, causeOf(parsed, parsed.fault));

  const { value, repeatsKeys } = valuesOf(parsed);
  const pasted = pastedCharacters(parsed.scanner);
  const misreading =
    pastedFinding(pasted.filter(({ certain }) => certain)) ?? indentedStart(parsed, value);
  if (misreading !== undefined) return refused(text, causeOf(parsed, misreading));
  const warnings = [pastedFinding(pasted), ignoredText(parsed)].filter((one) => one !== undefined);
  return { value, findings: repeatsKeys ? [...warnings, ...repeatedKeys(parsed)] : warnings };
}

/** kubectl stops reading at a line that is indented less than the first. */
function indentedStart({ text, root, next }: ParsedText, value: Json): TextFinding | undefined {
  if (next.type === 'end' || next.type === 'marker') return undefined;
  if (next.column >= columnOf(text, root.start)) return undefined;
  if (isObject(value) && 'kind' in value && 'metadata' in value) return undefined;
  const message = 'The first line is indented more than those below it. Line them up.';
  return fault(message, root.kind === 'map' ? (root.members[0]?.key ?? root) : root);
}

function ignoredText({ text, next, scanner }: ParsedText): TextFinding | undefined {
  let unread = next;
  while (unread.type === 'marker') unread = scanner.next();
  if (unread.type === 'end') return undefined;
  const message = /\r---/.test(text.slice(0, unread.start))
    ? 'kubectl ignores everything from here on, because it finds no "---" between lines that end in a lone CR. Save the file with LF or CRLF line ends.'
    : 'kubectl ignores everything from here to the next "---" line, because the document has ended. Put "---" above a new resource, or line this up with the first line.';
  const span = firstLine(scanner.text, { start: unread.start, end: text.length });
  return fault(message, span, undefined, 'ignored-text');
}

function refused(text: string, finding: TextFinding): Reading {
  return { value: undefined, findings: [{ ...finding, span: visible(text, finding.span) }] };
}

/** A fault may be at a point, or past the end. This gives the text there, on one line. */
function visible(text: string, { start, end }: Span): Span {
  if (end > start) return { start, end: lineEnd(text, start, Math.min(end, text.length)) };
  const point = Math.max(0, Math.min(start, text.trimEnd().length - 1));
  const rest = firstLine(text, { start: point, end: text.length });
  return rest.end > rest.start ? rest : { start: lineStart(text, point), end: point + 1 };
}
