import type { Anchor, Change, Path, Span, TextEdit } from '../model/index.js';
import { ChangeEditor } from './edit/changes.js';
import { follow, isCollection, type Member, slotsOf, type TreeNode } from './syntax/nodes.js';
import { type ParsedText, parseForgivingly } from './syntax/parser.js';
import { spanOf } from './spans.js';
import { type Style, styleOf } from './edit/style.js';

/** What is written at an offset. */
export interface Spot {
  readonly path: Path;
  readonly part: 'key' | 'value';
  readonly node: TreeNode;
}

/** Where the values of one document are written. Offsets count from the start of its text. */
export class DocumentTree {
  private editor: ChangeEditor | undefined;

  constructor(private readonly parsed: ParsedText) {}

  /** What to underline: never empty or over one line. A missing path gives its nearest ancestor. */
  spanOf(path: Path, anchor?: Anchor): Span {
    return spanOf(this.parsed, path, anchor);
  }

  /**
   * Minimal edits that make the changes, each of which sees the result of those before it.
   * Undefined where that can't be done without changing another value, as through an anchor.
   */
  editsFor(changes: readonly Change[]): TextEdit[] | undefined {
    return this.changeEditor().editsFor(changes);
  }

  /** About how many characters `editsFor` may have to read again. */
  effortOf(changes: readonly Change[]): number {
    return this.changeEditor().isQuick(changes) ? 0 : changes.length * this.parsed.text.length;
  }

  private changeEditor(): ChangeEditor {
    return (this.editor ??= new ChangeEditor(this.parsed, this.style()));
  }

  style(): Style {
    return styleOf(this.parsed);
  }

  nodeAt(path: Path): TreeNode | undefined {
    const trail = follow(this.parsed.root, path);
    return trail.length < path.length
      ? undefined
      : (trail.at(-1)?.member.value ?? this.parsed.root);
  }

  /** The entries or items that kubectl reads at a path, merged ones included. */
  childrenOf(path: Path): Member[] {
    const node = this.nodeAt(path);
    return node === undefined ? [] : Array.from(slotsOf(node).values(), (slot) => slot.member);
  }

  /** The innermost key or value that holds the offset or ends at it; failing that, the root. */
  spotAt(offset: number): Spot {
    const holds = (span: Span): boolean => span.start <= offset && offset <= span.end;
    const path: (string | number)[] = [];
    let node = this.parsed.root;
    for (;;) {
      const member = isCollection(node) ? node.members.findLast(holds) : undefined;
      if (member === undefined) return { path, part: 'value', node };
      path.push(member.step);
      if (member.key && holds(member.key)) return { path, part: 'key', node: member.key };
      node = member.value;
    }
  }
}

/** Makes what it can of broken text. Throws only `LimitError`. */
export function parseTree(text: string): DocumentTree {
  return new DocumentTree(parseForgivingly(text));
}
