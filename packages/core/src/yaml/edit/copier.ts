import { deepEqual, type Json, type Span } from '../../model/index.js';
import { columnOf, lineEnd, onOneLine } from '../syntax/lines.js';
import { isCollection, type Slot, type TreeNode } from '../syntax/nodes.js';
import { valueOf } from '../syntax/values.js';
import type { Regions } from './regions.js';

/** The member that a new one continues. */
export interface Provenance extends Slot {
  readonly document: Regions;
}

/** Takes old text into a new document, and keeps track of the anchors and comments that go along. */
export class Copier {
  readonly copied = new Map<Regions, Span[]>();
  private readonly anchors = new Map<string, TreeNode>();
  private readonly anchored = new Set<TreeNode>();

  constructor(private readonly lineBreak: string) {}

  /** Whether the old text would say `value` here. If so, its anchors count as written. */
  take({ document, member: { value: node } }: Provenance, value: Json): boolean {
    if (!deepEqual(valueOf(node), value) || !this.resolves(node)) return false;
    const own = descendants(node).flatMap((inner) => {
      const name = /&(\S+)/.exec(document.text.slice(inner.outerStart, inner.start))?.[1];
      return name === undefined ? [] : [{ name, inner }];
    });
    // Some readers of YAML refuse an anchor that is defined twice.
    if (own.some(({ inner }) => this.anchored.has(inner))) return false;
    for (const { name, inner } of own) {
      this.anchored.delete(this.anchors.get(name) ?? inner);
      this.anchors.set(name, inner);
      this.anchored.add(inner);
    }
    return true;
  }

  /** Whether each alias in a node would still find its anchor before it. */
  resolves(node: TreeNode): boolean {
    const inside = new Set(descendants(node));
    const isKnown = (target: TreeNode | undefined): boolean =>
      target !== undefined && (inside.has(target) || this.anchored.has(target));
    return [...inside].every((inner) => inner.kind !== 'alias' || isKnown(inner.target));
  }

  copy(document: Regions, start: number, end: number): string {
    const spans = this.copied.get(document) ?? [];
    spans.push({ start, end });
    this.copied.set(document, spans);
    return document.text.slice(start, end);
  }

  /** The comment beside a member's key or its one-line value. */
  besides(origin: Provenance | undefined): string {
    if (origin === undefined || origin.parent.flow) return '';
    const { document, member } = origin;
    const isOneLine = !isBlock(member.value) && onOneLine(document.text, member.start, member.end);
    const start = isOneLine ? member.end : (member.indicator ?? member.end) + 1;
    const end = lineEnd(document.text, start);
    return /^\s+#/.test(document.text.slice(start, end)) ? this.copy(document, start, end) : '';
  }

  /** The comments that end a block, after its last member. */
  tail(origin: Provenance | undefined, margin: string): string {
    const node = origin?.member.value;
    const last = isCollection(node) && !node.flow ? node.members.at(-1) : undefined;
    if (origin === undefined || last === undefined) return '';
    const { document, member } = origin;
    const text = this.copy(document, document.of(last).end, document.of(member).end);
    return this.shift(text, columnOf(document.text, member.start), margin);
  }

  /** Moves the lines after the first from one margin to another. */
  shift(text: string, column: number, margin: string): string {
    const moved = text.split(/\r\n?|\n/).map((line, index) => {
      if (index === 0 || line === '' || column === margin.length) return line;
      return margin + line.slice(Math.min(column, line.search(/\S|$/)));
    });
    return moved.join(this.lineBreak);
  }
}

export function isBlock(node: TreeNode): boolean {
  return isCollection(node) ? !node.flow : node.kind === 'scalar' && node.style === 'block';
}

function descendants(node: TreeNode): TreeNode[] {
  if (!isCollection(node)) return [node];
  const below = node.members.flatMap(({ key, value }) => [
    ...(key ? [key] : []),
    ...descendants(value),
  ]);
  return [node, ...below];
}
