import type { Span, TextEdit } from '../model/index.js';
import { Scanner } from './syntax/scanner.js';
import {
  lastAtOrBefore,
  lineBreakOf,
  lineEnd,
  LineIndex,
  lineStart,
  startsLine,
} from './syntax/lines.js';
import { insertion } from './edit/text-edits.js';

const directive = /^#+\s*yurt-ignore:\s*([\w-]+(?:\s*,\s*[\w-]+)*)/;

interface Directive {
  readonly rules: readonly string[];
  /** Where the list of rules ends. */
  readonly end: number;
  /** Where the line that it covers starts. */
  readonly line: number;
}

function directivesIn(text: string): Directive[] {
  const scanner = new Scanner(text);
  const starts = Array.from(scanner, ({ start }) => start);
  return scanner.comments.flatMap(({ start, end }) => {
    const [whole, list] = directive.exec(text.slice(start, end)) ?? [];
    const covered = startsLine(text, start) ? starts[lastAtOrBefore(starts, start) + 1] : start;
    if (whole === undefined || list === undefined || covered === undefined) return [];
    const rules = list.split(',').map((rule) => rule.trim());
    return { rules, end: start + whole.length, line: lineStart(text, covered) };
  });
}

/** Tells whether a `# yurt-ignore` comment of the document silences a rule's finding at a span. */
export function ignoredRules(text: string): (rule: string, span: Span) => boolean {
  if (!text.includes('yurt-ignore')) return () => false;
  const lines = new LineIndex(text);
  const keyOf = (offset: number, rule: string): string =>
    `${lines.positionAt(offset).line} ${rule}`;
  const ignored = new Set(
    directivesIn(text).flatMap(({ rules, line }) => rules.map((rule) => keyOf(line, rule))),
  );
  return (rule, span) => ignored.has(keyOf(span.start, rule));
}

/** The edit that silences a rule on an offset's line. Undefined in JSON and inside a scalar. */
export function ignoreEdit(text: string, offset: number, rule: string): TextEdit | undefined {
  const line = lineStart(text, offset);
  const existing = directivesIn(text).find((candidate) => candidate.line === line);
  if (existing !== undefined) return insertion(existing.end, `, ${rule}`);
  const scanner = new Scanner(text);
  let first = scanner.next();
  while (first.end <= line && first.type !== 'end') first = scanner.next();
  if (scanner.json || first.type === 'end' || first.start < line) return undefined;
  if (first.start > lineEnd(text, offset)) return undefined;
  const margin = text.slice(line, first.start);
  return insertion(line, `${margin}# yurt-ignore: ${rule}${lineBreakOf(text)}`);
}
