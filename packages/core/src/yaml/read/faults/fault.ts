import type { Fix, RuleId, Span, TextFinding } from '../../../model/index.js';

/** Stops the reading of a document that kubectl would refuse. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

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
