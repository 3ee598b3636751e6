import type { Path, Span } from '../../model/index.js';
import { columnOf, lineEnd, lineStart, nextLineStart, startsLine } from '../syntax/lines.js';
import { follow, isCollection, type Member, type Slot, type TreeNode } from '../syntax/nodes.js';
import { parse } from '../syntax/parser.js';
import { type Style, styleOf } from './style.js';

/** A member with the comments that describe it. */
export interface Region {
  /** The comments and blank lines directly above it, as whole lines. */
  readonly lead: Span;
  /** After the comment beside it, and those below it that are indented into it. */
  readonly end: number;
}

/** A document, divided among its members so that every comment belongs to one. */
export class Regions {
  readonly root: TreeNode;
  readonly style: Style;
  readonly comments: readonly Span[];
  private readonly regions = new Map<Member, Region>();

  constructor(readonly text: string) {
    const parsed = parse(text);
    this.root = parsed.root;
    this.style = styleOf(parsed);
    this.comments = parsed.scanner.comments;
    this.divide(this.root, this.root.start);
  }

  of(member: Member): Region {
    const { start, end } = member;
    return this.regions.get(member) ?? { lead: { start, end: start }, end };
  }

  slotAt(path: Path): Slot | undefined {
    const trail = follow(this.root, path);
    return trail.length === path.length ? trail.at(-1) : undefined;
  }

  /** The path of the innermost member that a comment describes. */
  ownerOf({ start }: Span): Path {
    const path: (string | number)[] = [];
    for (let node = this.root; isCollection(node);) {
      const owner = node.members.findLast((member) => this.of(member).lead.start <= start);
      if (owner === undefined || start > lineEnd(this.text, this.of(owner).end)) break;
      path.push(owner.step);
      node = owner.value;
    }
    return path;
  }

  private divide(node: TreeNode, from: number): void {
    if (!isCollection(node)) return;
    let taken = from;
    for (const member of node.members) {
      const end = node.flow ? member.end : this.endOf(member);
      this.regions.set(member, { lead: this.leadOf(member, taken), end });
      this.divide(member.value, member.start);
      taken = end;
    }
  }

  private leadOf(member: Member, taken: number): Span {
    const { text } = this;
    if (!startsLine(text, member.start)) return { start: member.start, end: member.start };
    const end = lineStart(text, member.start);
    let start = end;
    while (start > taken) {
      const above = lineStart(text, start - (text.startsWith('\r\n', start - 2) ? 2 : 1));
      if (above <= taken || !/^\s*(#|$)/.test(text.slice(above, start))) break;
      start = above;
    }
    return { start, end };
  }

  private endOf(member: Member): number {
    const { text } = this;
    const column = columnOf(text, member.start);
    let end = lineEnd(text, member.end);
    for (let at = nextLineStart(text, end); at < text.length; at = nextLineStart(text, at)) {
      const line = text.slice(at, lineEnd(text, at));
      const indentation = line.search(/\S/);
      if (indentation < 0) continue;
      if (line[indentation] !== '#' || indentation <= column) break;
      end = at + line.length;
    }
    return end;
  }
}
