import { isObject, type Json } from '../../model/index.js';
import { kubectlLayout, type Layout, toYaml } from './write.js';
import { columnOf, lineBreakOf, startsLine } from '../syntax/lines.js';
import { isCollection, type TreeNode } from '../syntax/nodes.js';
import type { ParsedText } from '../syntax/parser.js';

/** A document's habits, which new text follows. */
export interface Style extends Layout {
  readonly lineBreak: string;
  readonly json: boolean;
}

export function styleOf({ text, root }: ParsedText): Style {
  const firstKey = root.kind === 'map' && root.flow ? root.members[0]?.key : undefined;
  const json = firstKey?.kind === 'scalar' && firstKey.style === 'double';
  const jsonIndent = json && startsLine(text, firstKey.start) ? columnOf(text, firstKey.start) : 0;
  return {
    indent: jsonIndent || (firstIndent(text, root, 'map') ?? kubectlLayout.indent),
    indentsLists: (firstIndent(text, root, 'list') ?? 0) > 0,
    lineBreak: lineBreakOf(text),
    json,
  };
}

/** How much deeper than its key the first block map, or list, stands. */
function firstIndent(text: string, node: TreeNode, kind: 'map' | 'list'): number | undefined {
  if (!isCollection(node) || node.flow) return undefined;
  for (const { key, start, value } of node.members) {
    const first = value.kind === kind && !value.flow ? value.members[0] : undefined;
    if (key && first) return columnOf(text, first.start) - columnOf(text, start);
    const indent = firstIndent(text, value, kind);
    if (indent !== undefined) return indent;
  }
  return undefined;
}

/** Double-quoted, and escaped so that JSON and YAML both read it back. */
export function doubleQuoted(text: string): string {
  return JSON.stringify(text).replaceAll(
    /[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A value on one line, fit for any context. A string is quoted as `like` is. */
export function inlineText(value: Json, style: Style, like?: TreeNode): string {
  if (Array.isArray(value)) return `[${value.map((item) => inlineText(item, style)).join(', ')}]`;
  if (isObject(value)) {
    const entries = Object.entries(value).map(
      ([key, item]) => `${inlineText(key, style)}: ${inlineText(item, style)}`,
    );
    return `{${entries.join(', ')}}`;
  }
  if (typeof value !== 'string') return JSON.stringify(value);
  const quoting = like?.kind === 'scalar' ? like.style : 'plain';
  if (quoting === 'single' && /^[ -~]*$/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  const mayBePlain = !style.json && quoting !== 'double' && !/^:|[,?[\]{}]/.test(value);
  return mayBePlain && toYaml(value) === `${value}\n` ? value : doubleQuoted(value);
}

/** A value inside brackets, whose line is indented by `margin` if it has a line of its own. */
export function flowText(value: Json, style: Style, margin?: string, like?: TreeNode): string {
  if (!style.json || margin === undefined || typeof value !== 'object') {
    return inlineText(value, style, like);
  }
  const unit = margin.startsWith('\t') ? '\t' : style.indent;
  return JSON.stringify(value, undefined, unit).replaceAll('\n', style.lineBreak + margin);
}

/** A value in block style, whose first line starts at `column` and has no final line break. */
export function blockText(value: Json, style: Style, column: number): string {
  const lines = toYaml(value, style)
    .replace(/\n(\.\.\.\n)?$/, '')
    .split('\n');
  const margin = ' '.repeat(column);
  return lines
    .map((line, i) => (i === 0 || line === '' ? line : margin + line))
    .join(style.lineBreak);
}
