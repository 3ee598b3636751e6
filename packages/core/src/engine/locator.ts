import { LimitError } from '../model/errors.js';
import type {
  Anchor,
  Fix,
  Location,
  Path,
  Place,
  Repair,
  SourceDocument,
  Span,
} from '../model/index.js';
import { memoize } from '../model/remember.js';
import { type DocumentTree, LineIndex, parseTree, touchesExpression } from '../yaml/index.js';
import type { Reindented } from './analyse-document.js';

const whyWithheld = {
  sops: 'SOPS has signed the file. Edit it with "sops".',
  template: 'the file is a template of another tool. Edit it by hand.',
  expression: 'it may hold an expression of another tool. Edit it by hand.',
};

/** Characters read again for one document's repairs. Repairs past it follow in the next round. */
const repairBudget = 500_000;

/**
 * Finds paths in one document. Paths and repairs refer to the re-indented text, if there is one;
 * the spans and edits that come back refer to the text as it was written.
 */
export class Locator {
  private parsed: DocumentTree | undefined;
  private effort = 0;
  private readonly lines: LineIndex;

  constructor(
    private readonly document: SourceDocument,
    private readonly reindented?: Reindented,
  ) {
    this.lines = new LineIndex(document.text);
  }

  spanOf(path: Path, anchor?: Anchor): Span {
    return this.writtenSpan(this.tree().spanOf(path, anchor));
  }

  fixFor({ title, changes }: Repair): Fix | undefined {
    const effort = this.tree().effortOf(changes);
    if (effort > 0 && this.effort > repairBudget) return undefined;
    this.effort += effort;
    const edits = this.tree().editsFor(changes);
    return edits && this.writtenFix({ title, edits });
  }

  writtenSpan(span: Span): Span {
    const { reindented } = this;
    if (reindented === undefined) return span;
    return {
      start: reindented.originalOffset(span.start),
      end: reindented.originalOffset(span.end),
    };
  }

  /** A repair that adds lines or touches moved ones has to wait until the indentation is repaired. */
  writtenFix(fix: Fix): Fix | undefined {
    const { reindented, document } = this;
    if (reindented === undefined) return fix;
    const edits = fix.edits.map((edit) => ({ ...this.writtenSpan(edit), text: edit.text }));
    const replacedAfterRepair = fix.edits.map(({ start, end }) =>
      reindented.text.slice(start, end),
    );
    const stillApplies = edits.every(
      ({ start, end, text }, index) =>
        !text.includes('\n') && document.text.slice(start, end) === replacedAfterRepair[index],
    );
    const guesses = reindented.findings.filter((finding) => finding.fix === undefined);
    const restsOnGuess = guesses.some(({ span }) =>
      edits.some(({ start, end }) => start < span.end && span.start < end),
    );
    return stillApplies && !restsOnGuess ? { title: fix.title, edits } : undefined;
  }

  location(span: Span): Location {
    const start = this.positionInFile(span.start);
    const end = this.positionInFile(span.end);
    return { file: this.document.file, ...start, endLine: end.line, endColumn: end.column };
  }

  /** Withholds a repair that could change what the file means to another tool, and says so. */
  offer(message: string, fix: Fix | undefined): { message: string; fix?: Fix } {
    if (fix === undefined) return { message };
    const { offset, text: written, ownedBy } = this.document;
    if (ownedBy || fix.edits.some((edit) => touchesExpression(written, edit))) {
      const reason = whyWithheld[ownedBy ?? 'expression'];
      return { message: `${message} This is not repaired for you, because ${reason}` };
    }
    const edits = fix.edits.map(({ start, end, text }) => ({
      start: start + offset,
      end: end + offset,
      text,
    }));
    return { message, fix: { title: fix.title, edits } };
  }

  private positionInFile(offset: number): { line: number; column: number } {
    const { line, column } = this.lines.positionAt(offset);
    return {
      line: line + this.document.line - 1,
      column: line === 1 ? column + this.document.column - 1 : column,
    };
  }

  private tree(): DocumentTree {
    const { file, line, text } = this.document;
    try {
      return (this.parsed ??= parseTree(this.reindented?.text ?? text));
    } catch (error) {
      throw error instanceof LimitError
        ? new LimitError(`${file}:${line}: ${error.message}`)
        : error;
    }
  }
}

export const locatorOf = memoize((document: SourceDocument) => new Locator(document));

/** For a place that findings point at. Its document is parsed once, however many do. */
export function locationOf({ document, path: start }: Place, path: Path = []): Location {
  const locator = locatorOf(document);
  return locator.location(locator.spanOf([...start, ...path]));
}
