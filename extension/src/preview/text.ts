import type { RenderResult } from '@yurt-toolkit/language-server/protocol';

const lineBreaks = /[\r\n\u0085\u2028\u2029]+/g;

/** The text of one preview, from one rendering to the next. */
export class PreviewText {
  private lastWorkloads = '';

  /** A half-typed line leaves nothing to render, and a preview that emptied would lose its place. */
  update({ yaml, notes, isInterrupted }: RenderResult): string {
    const isStale = isInterrupted && this.lastWorkloads !== '';
    if (!isStale) this.lastWorkloads = yaml;
    const remarks = isStale ? ['Out of date: this is the last rendering.', ...notes] : notes;
    const comments = remarks.map((remark) => `# ${remark.replace(lineBreaks, ' ')}\n`);
    return comments.join('') + this.lastWorkloads;
  }
}
