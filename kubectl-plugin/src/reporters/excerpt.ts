import type { Location } from '@yurt-toolkit/core/model';
import { LineIndex, splitDocuments } from '@yurt-toolkit/core/yaml';
import stringWidth from 'fast-string-width';
import { sanitize } from '../terminal/index.js';

/** Of a long line, this many characters are shown before the marker, and from its start on. */
const lead = 60;
const trail = 100;

const secretSigns =
  /\bkind\W+secret|\bsecretGenerator\b|\bstringData\b|\bkubernetes\.io\/(tls|dockerconfigjson)/i;
const topLevelData = /^(?:\s{0,3}|[{,]\s*)["']?data\b/m;
/** Much quicker than the two above, and found wherever they are. */
const secretHint = /secret|(?<!meta)data\b|kubernetes\.io\/[td]/i;
const configMap = /^kind: ConfigMap\s*$/m;

export interface Excerpt {
  readonly source: string;
  /** Spaces up to the finding's start, then a caret under each of its cells. */
  readonly marker: string;
}

/** Cuts the lines that findings point at out of one file. */
export class Excerpts {
  private readonly lines: LineIndex;
  private readonly secretLines = new Set<number>();

  constructor(private readonly text: string) {
    this.lines = new LineIndex(text);
    for (const document of secretHint.test(text) ? splitDocuments('', text) : []) {
      if (!mayBeSecret(document.text)) continue;
      const last = this.lines.positionAt(document.offset + document.text.trimEnd().length).line;
      for (let line = document.line; line <= last; line++) this.secretLines.add(line);
    }
  }

  hides(line: number): boolean {
    return this.secretLines.has(line);
  }

  /** Undefined for a line that may belong to a Secret. */
  at({ line, column, endLine, endColumn }: Location): Excerpt | undefined {
    if (this.hides(line)) return undefined;
    const start = this.lines.offsetAt({ line, column });
    const before = this.text.slice(start - Math.min(column - 1, lead), start);
    const [ahead = ''] = this.text.slice(start, start + trail + 1).split(/[\r\n]/, 1);
    const rest = ahead.slice(0, trail);
    const marked = endLine === line ? rest.slice(0, endColumn - column) : rest.trimEnd();

    const opening = (column - 1 > lead ? '…' : '') + visible(before);
    const source = opening + visible(rest) + (ahead.length > trail ? '…' : '');
    const carets = '^'.repeat(Math.max(1, stringWidth(visible(marked))));
    return { source: source.trimEnd(), marker: ' '.repeat(stringWidth(opening)) + carets };
  }
}

/** Judged from the text, since it is a broken Secret that gets findings, and its kind may be too. */
function mayBeSecret(text: string): boolean {
  return secretSigns.test(text) || (topLevelData.test(text) && !configMap.test(text));
}

/** A tab gets a glyph, because it is often the very fault and has no fixed width. */
function visible(text: string): string {
  return sanitize(text.replaceAll('\t', '→'));
}
