import type { Diagnostic } from '@yurt-toolkit/core/model';

/** The one run of lines outside of which two texts are the same. Lines count from 1. */
export class LineChange {
  /** How many lines are the same at the start, and at the end. */
  readonly head: number;
  readonly tail: number;
  readonly before: readonly string[];
  readonly after: readonly string[];

  constructor(before: string, after: string) {
    const [old, next] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
    const most = Math.min(old.length, next.length);
    let head = 0;
    while (head < most && old[head] === next[head]) head++;
    let tail = 0;
    while (head + tail < most && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
    [this.before, this.after, this.head, this.tail] = [old, next, head, tail];
  }

  /** Whether a line of the later text is new. */
  isNew(line: number): boolean {
    return line > this.head && line <= this.after.length - this.tail;
  }

  /** A finding stays while its lines do. Its repair may be for any part of the earlier text. */
  carry(finding: Diagnostic): Diagnostic[] {
    const [line, endLine] = [this.lineAfter(finding.line), this.lineAfter(finding.endLine)];
    return line && endLine ? [{ ...finding, line, endLine, fix: undefined }] : [];
  }

  private lineAfter(line: number): number | undefined {
    if (line <= this.head) return line;
    const isInTail = line > this.before.length - this.tail;
    return isInTail ? line + this.after.length - this.before.length : undefined;
  }

  /** One edit of the earlier text, so that a cursor outside the run stays. */
  get edit(): { start: number; end: number; text: string } {
    const { before, after, head, tail } = this;
    return {
      start: before.slice(0, head).join('').length,
      end: before.slice(0, before.length - tail).join('').length,
      text: after.slice(head, after.length - tail).join(''),
    };
  }
}
