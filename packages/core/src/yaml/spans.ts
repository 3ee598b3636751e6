import type { Anchor, Path, Span } from '../model/index.js';
import { firstLine, onOneLine } from './syntax/lines.js';
import { follow, isCollection, type Member, resolved, type TreeNode } from './syntax/nodes.js';
import type { ParsedText } from './syntax/parser.js';

/** What to underline for a path: always something, and never more than one line. */
export function spanOf({ text, root }: ParsedText, path: Path, anchor?: Anchor): Span {
  const trail = follow(root, path);
  const member = trail.at(-1)?.member;
  let span: Span;
  if (member === undefined) span = opening(text, root);
  else if (trail.length < path.length || anchor === 'key') span = label(text, member);
  else if (anchor === 'entry') span = entry(text, member);
  else span = valueSpan(text, member, anchor);
  if (span.end > span.start) return span;
  return { start: span.start, end: Math.min(span.start + 1, text.length) };
}

function valueSpan(text: string, member: Member, anchor: Anchor | undefined): Span {
  const { value } = member;
  if (value.start === value.end) return label(text, member);
  if (anchor === undefined && isCollection(resolved(value))) return label(text, member);
  return opening(text, value);
}

function label(text: string, { key, value, start }: Member): Span {
  if (key !== undefined) return firstLine(text, key);
  return value.start === value.end ? { start, end: start + 1 } : opening(text, value);
}

function entry(text: string, member: Member): Span {
  if (!onOneLine(text, member.start, member.value.start)) return label(text, member);
  return firstLine(text, { start: member.start, end: opening(text, member.value).end });
}

/** A node's first line, without a comment. */
function opening(text: string, node: TreeNode): Span {
  if (node.kind === 'scalar' && node.style === 'block') {
    const header = /^.[-+\d]*/.exec(text.slice(node.start, node.start + 3))?.[0] ?? '';
    return { start: node.start, end: node.start + header.length };
  }
  const first = isCollection(node) ? node.members[0] : undefined;
  if (first === undefined || onOneLine(text, node.start, node.end)) return firstLine(text, node);
  return entry(text, first);
}
