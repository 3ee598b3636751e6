import { isObject, type Json, type Span, type TextFinding } from '../../model/index.js';
import { firstLine, lineEnd, lineStart } from '../locate/lines.js';
import { tokensRead, toStandard } from './dialect.js';
import { type Parsed, parseStandard } from './events.js';
import { readEverydayYaml } from './everyday.js';
import {
  controlCharacter,
  pastedCharacters,
  pastedFinding,
  refusedTabs,
} from './faults/characters.js';
import { unclosedDelimiter } from './faults/delimiters.js';
import { fault, Refusal } from './faults/fault.js';
import { commentInJson, foreignText, refusedSeparator } from './faults/foreign.js';
import { misplacedToken } from './faults/sequence.js';
import { checkSize } from './limits.js';
import { repeatedKeys } from './repeats.js';
import { scan, type Scan } from './tokens.js';

export interface Reading {
  /** Undefined after a syntax error, and null for an empty document. */
  readonly value: Json | undefined;
  readonly findings: TextFinding[];
}

/** Without any of these, kubectl reads whatever YAML 1.2 does, and in the same way. */
const dialectal = new RegExp(
  [
    /[^\n\r -~\xA1-\u2001\u2061-\u2211\u2213-\u2FFF\u3001-\uFEFE\uFF00-\uFFFD]/, // tabs, controls, lookalikes
    /\\([/uU]|\r?\n[ \r]*\n)/, // escapes
    /&(?<=[\s[{,]&)([\w-]*[^\w\s&-]|(?<=[:-] &)&)/, // odd anchor names
    /[&!](?<=: +.).*:\s/, // a second key on a line, which js-yaml allows after an anchor or tag
    /\?|:([,[\]{}]|(?<=[\s[{,]:))|!(?<=[[{,] ?!)/, // indicators that differ inside brackets
    /[.%](?<![^\n].)|\r-/, // ends of documents
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** Reads one document of `splitDocuments` as kubectl does. Throws `LimitError`. */
export function readDocument(text: string): Reading {
  checkSize(text.length);
  const value = readEverydayYaml(text);
  return value === undefined ? readAnyYaml(text) : { value, findings: [] };
}

export function readAnyYaml(text: string): Reading {
  const separator = refusedSeparator(text);
  if (separator !== undefined) return refused(text, separator);
  const comment = commentInJson(text);
  if (comment !== undefined) return refused(text, comment);
  if (!dialectal.test(text)) {
    const parsed = parseStandard(text.endsWith('\n') ? text : `${text}\n`);
    if (!(parsed instanceof Refusal)) return accepted(text, parsed, []);
  }
  return readClosely(text);
}

function readClosely(text: string): Reading {
  const scanned = scan(text);
  const control = scanned.json ? undefined : controlCharacter(text);
  if (control !== undefined) return refused(text, control);
  const parsed = parseScanned(scanned);
  if (scanned.json && !(parsed instanceof Refusal)) return accepted(text, parsed, []);

  const pasted = pastedCharacters(scanned);
  const error = syntaxError(scanned, parsed);
  const isMisread = pasted.some(({ certain }) => certain);
  if (error === undefined && !(parsed instanceof Refusal) && !isMisread) {
    const warnings = [pastedFinding(pasted), ignoredText(scanned, text)].filter(
      (warning) => warning !== undefined,
    );
    return accepted(text, parsed, warnings);
  }
  const misleading = pastedFinding(pasted.filter(({ shapes }) => shapes));
  const cause =
    foreignText(scanned) ?? (misleading && { ...misleading, severity: 'error' as const });
  return refused(text, cause ?? error);
}

function parseScanned(scanned: Scan): Parsed | Refusal {
  const { text, originalOffset } = toStandard(scanned);
  const parsed = parseStandard(text);
  if (!(parsed instanceof Refusal)) return parsed;
  const { start, end } = parsed.span;
  return new Refusal(parsed.message, { start: originalOffset(start), end: originalOffset(end) });
}

/** For trying out a repair. */
function valueOf(text: string): Json | undefined {
  const parsed = parseScanned(scan(text));
  return parsed instanceof Refusal ? undefined : parsed.value;
}

/** The first fault, since what follows one cannot be trusted. */
function syntaxError(scanned: Scan, parsed: Parsed | Refusal): TextFinding | undefined {
  const { text } = scanned;
  const read = tokensRead(scanned);
  const end = scanned.tokens[read]?.start ?? text.length;
  const tabs = scanned.tabs.filter(({ start }) => start < end);
  const part = { ...scanned, tokens: scanned.tokens.slice(0, read), tabs };
  const [first] = [
    refusedTabs(part, valueOf),
    unclosedDelimiter(part, (repaired) => valueOf(repaired) !== undefined),
    misplacedToken(part),
    parsed instanceof Refusal ? fault(parsed.message, parsed.span) : indentedStart(scanned, parsed),
  ]
    .filter((finding) => finding !== undefined)
    .toSorted((left, right) => lineEnd(text, left.span.start) - lineEnd(text, right.span.start));
  return first;
}

/** kubectl stops reading at a line that is indented less than the first. */
function indentedStart(scanned: Scan, { value }: Parsed): TextFinding | undefined {
  const [first] = scanned.tokens;
  const unread = scanned.tokens[tokensRead(scanned)];
  if (first === undefined || unread === undefined || unread.column >= first.column) {
    return undefined;
  }
  if (unread.type === 'marker' || (isObject(value) && 'kind' in value && 'metadata' in value)) {
    return undefined;
  }
  return fault('The first line is indented more than those below it. Line them up.', first);
}

function ignoredText(scanned: Scan, written: string): TextFinding | undefined {
  const unread = scanned.tokens.slice(tokensRead(scanned)).find(({ type }) => type !== 'marker');
  if (unread === undefined) return undefined;
  const message = /\r---/.test(written.slice(0, unread.start))
    ? 'kubectl ignores everything from here on, because it finds no "---" between lines that end in a lone CR. Save the file with LF or CRLF line ends.'
    : 'kubectl ignores everything from here to the next "---" line, because the document has ended. Put "---" above a new resource, or line this up with the first line.';
  return fault(
    message,
    firstLine(scanned.text, { start: unread.start, end: scanned.text.length }),
    undefined,
    'ignored-text',
  );
}

function accepted(text: string, { value, repeatsKeys }: Parsed, warnings: TextFinding[]): Reading {
  return { value, findings: repeatsKeys ? [...warnings, ...repeatedKeys(text)] : warnings };
}

function refused(text: string, finding: TextFinding | undefined): Reading {
  const findings = finding ? [{ ...finding, span: visible(text, finding.span) }] : [];
  return { value: undefined, findings };
}

/** A parser names a point, which may be past the end. This gives the text there, on one line. */
function visible(text: string, { start, end }: Span): Span {
  if (end > start && start >= 0) {
    return { start, end: lineEnd(text, start, Math.min(end, text.length)) };
  }
  const point = Math.max(0, Math.min(start, text.trimEnd().length - 1));
  const rest = firstLine(text, { start: point, end: text.length });
  return rest.end > rest.start ? rest : { start: lineStart(text, point), end: point + 1 };
}
