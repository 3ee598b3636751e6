import type { Json, TextEdit } from '../../model/index.js';
import {
  columnOf,
  lineEnd,
  lineStart,
  nextLineStart,
  onOneLine,
  startsLine,
} from '../syntax/lines.js';
import type { CollectionNode, Member, Slot, TreeNode } from '../syntax/nodes.js';
import { blockText, flowText, inlineText, type Style } from './style.js';
import { deletion, insertion } from './text-edits.js';

/** Text edits that replace, add, remove or wrap one member of a map or list. */
export class MemberEditor {
  constructor(
    private readonly text: string,
    private readonly style: Style,
  ) {}

  replace({ parent, member }: Slot, value: Json): TextEdit[] {
    const old = member.value;
    const keepsFlow = 'flow' in old && old.flow && old.members.length > 0;

    const followsIndicator = onOneLine(this.text, member.indicator ?? old.start, old.start);
    if (parent.flow || keepsFlow || (fitsOneLine(value) && followsIndicator && isInline(old))) {
      return [this.overwrite(member, flowText(value, this.style, this.margin(member), old))];
    }
    const holder = parent.kind === 'map' ? { k: value } : [value];
    const written = blockText(holder, this.style, columnOf(this.text, member.start));
    return this.replaceBlock(member, written.slice(parent.kind === 'map' ? 'k:'.length : 1));
  }

  /** Replaces a value where it stands, keeping its anchor but not its tag. */
  overwrite({ key, indicator, value }: Member, written: string): TextEdit {
    const start = value.tag ? value.outerStart : value.start;
    const colon = key !== undefined && indicator === undefined ? ':' : '';
    return { start, end: value.end, text: start === value.end ? `${colon} ${written}` : written };
  }

  /** `written` is what follows the colon or dash. A comment on that line stays there. */
  private replaceBlock({ indicator, value: old, end }: Member, written: string): TextEdit[] {
    const start = indicator === undefined ? old.start : indicator + 1;
    const head = written.slice(0, lineEnd(written, 0));
    const tail = written.slice(head.length);
    const lastLineEnd = lineEnd(this.text, end);
    if (onOneLine(this.text, start, old.start)) {
      return [{ start, end, text: head }, insertion(lastLineEnd, tail)];
    }
    const properties = onOneLine(this.text, start, old.outerStart) ? old.outerStart : start;
    const firstLineEnd = lineEnd(this.text, start);
    return [
      { start, end: properties === start ? start : firstLineEnd, text: head },
      { start: firstLineEnd, end: lastLineEnd, text: tail },
    ];
  }

  /** Adds a last member to a collection that has some. */
  append(parent: CollectionNode, last: Member, step: string | number, value: Json): TextEdit[] {
    const { text, style } = this;
    if (!parent.flow) {
      const column = columnOf(text, last.start);
      const written = blockText(parent.kind === 'map' ? { [step]: value } : [value], style, column);
      return [insertion(lineEnd(text, last.end), style.lineBreak + ' '.repeat(column) + written)];
    }
    const margin = this.margin(last);
    const key = parent.kind === 'map' ? `${inlineText(step, style, last.key)}: ` : '';
    const written = key + flowText(value, style, margin);
    const space = margin === undefined ? ' ' : style.lineBreak + margin;
    const comma = `${text[last.end - 1] === ':' ? ' ' : ''},`;
    if (margin === undefined || !this.endsLine(last.end)) {
      return [insertion(last.end, comma + space + written)];
    }
    return [insertion(last.end, comma), insertion(lineEnd(text, last.end), space + written)];
  }

  /** Removes one of several members. */
  remove({ parent, member }: Slot): TextEdit[] {
    if (parent.flow) return this.removeFromFlow(parent, member);
    // A comment beside it stays, unless it would come to silence a finding on the next line.
    const rest = this.text.slice(member.end, lineEnd(this.text, member.end));
    const gap = /^[ \t]+(?=#(?!\s*yurt-ignore))/.exec(rest)?.[0];
    if (gap !== undefined) return [deletion(member.start, member.end + gap.length)];
    if (startsLine(this.text, member.start)) return [this.removeLines(member.start, member.end)];
    // It shares its line with a dash, which passes to whatever comes next.
    const end = lineEnd(this.text, member.end);
    return [deletion(member.start, end + Math.max(0, this.text.slice(end).search(/\S/)))];
  }

  private removeFromFlow({ members }: CollectionNode, member: Member): TextEdit[] {
    const next = members[members.indexOf(member) + 1];
    const comma = next?.comma ?? member.comma ?? member.end;
    const trailing = /^[ \t]*,[ \t]*/.exec(this.text.slice(member.end))?.[0];
    const end = member.end + (trailing?.length ?? 0);
    const ownsLines = startsLine(this.text, member.start) && this.endsLine(end);
    const body = ownsLines ? this.removeLines(member.start, end) : deletion(member.start, end);
    if (trailing !== undefined) return [body];
    const joined = next === undefined && onOneLine(this.text, comma, member.start);
    return joined ? [deletion(comma, end)] : [body, deletion(comma, comma + 1)];
  }

  private removeLines(from: number, to: number): TextEdit {
    const start = lineStart(this.text, from);
    const end = nextLineStart(this.text, to);
    const lacksFinalBreak = end === lineEnd(this.text, to);
    return deletion(
      lacksFinalBreak ? Math.max(0, start - this.style.lineBreak.length) : start,
      end,
    );
  }

  /** Undefined where the value must be written anew. */
  wrapInList({ parent, member }: Slot): TextEdit[] | undefined {
    const { text, style } = this;
    const { value } = member;
    if (value.start === value.end) return undefined;
    if (parent.flow || ('flow' in value && value.flow)) {
      return [insertion(value.outerStart, '['), insertion(value.end, ']')];
    }
    const keyColumn = columnOf(text, member.start);
    if (parent.kind === 'map' && !startsLine(text, value.outerStart)) {
      if (!onOneLine(text, member.start, value.end)) return undefined;
      const margin = ' '.repeat(keyColumn + (style.indentsLists ? style.indent : 0));
      const item = text.slice(value.outerStart, value.end);
      return this.replaceBlock(member, `${style.lineBreak}${margin}- ${item}`);
    }
    const start =
      value.kind === 'map' ? (value.members[0]?.start ?? value.start) : value.outerStart;
    if (!style.indentsLists && parent.kind === 'map' && columnOf(text, start) >= keyColumn + 2) {
      return [{ start: start - 2, end: start - 1, text: '-' }];
    }
    return [insertion(start, '- '), ...this.indentBelow(start, value.end, '  ')];
  }

  /** Puts a map under a new key. Undefined where the value can as well be written anew. */
  wrapInMap({ member: { value } }: Slot, key: string): TextEdit[] | undefined {
    const { text, style } = this;
    if ('flow' in value && value.flow && text.slice(value.start, value.end).includes('#')) {
      return [
        insertion(value.outerStart, `{${inlineText(key, style)}: `),
        insertion(value.end, '}'),
      ];
    }
    const first = value.kind === 'map' && !value.flow ? value.members[0] : undefined;
    const margin = first && this.margin(first);
    if (first === undefined || margin === undefined) return undefined;
    const step = ' '.repeat(style.indent);
    const head = `${margin}${inlineText(key, style)}:${style.lineBreak}${step}`;
    return [
      insertion(lineStart(text, first.start), head),
      ...this.indentBelow(first.start, value.end, step),
    ];
  }

  private indentBelow(start: number, end: number, space: string): TextEdit[] {
    const { text } = this;
    const edits: TextEdit[] = [];
    for (let line = nextLineStart(text, start); line < end; line = nextLineStart(text, line)) {
      if (lineEnd(text, line) > line) edits.push(insertion(line, space));
    }
    return edits;
  }

  private margin({ start }: Member): string | undefined {
    return startsLine(this.text, start)
      ? this.text.slice(lineStart(this.text, start), start)
      : undefined;
  }

  private endsLine(offset: number): boolean {
    return /^[ \t]*(#|\r|\n|$)/.test(this.text.slice(offset));
  }
}

export function fitsOneLine(value: Json): boolean {
  return typeof value === 'string' ? !value.includes('\n') : !hasMembers(value);
}

export function hasMembers(value: Json): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

function isInline(node: TreeNode): boolean {
  if (node.kind === 'scalar') return node.style !== 'block';
  return node.kind === 'alias' || node.flow;
}
