// Half-typed YAML says little about where it is. So the word at the cursor is replaced with a
// well-formed probe, and the parser says where the probe landed.
import type { Path, Span } from '@yurt-toolkit/core/model';
import type { DocumentTree } from '@yurt-toolkit/core/yaml';
import { treeOfText } from '../../manifest/manifest.js';

export const probe = 'yurtCursorProbe';

/** The word that a completion replaces, and what stands around it. */
export interface Word extends Span {
  readonly text: string;
  /** Its part before the cursor. */
  readonly typed: string;
  /** The line up to the word or its opening quote. */
  readonly before: string;
  /** The line after the word and its closing quote. */
  readonly after: string;
  readonly quote: string;
  readonly isClosed: boolean;
}

/** One way of reading the cursor's place. */
export interface Slot {
  readonly tree: DocumentTree;
  /** `value` follows a colon. A `member` is a key of the map at `path`, or the list item there. */
  readonly role: 'value' | 'member';
  readonly path: Path;
  /** What has to be written before the word: a missing space, or the dash of a new item. */
  readonly lead: string;
  readonly inFlow: boolean;
  /** Whether it is all of a list item so far, and so can be a scalar. */
  readonly startsItem: boolean;
}

const wordCharacter = /[\w./~*-]/;

export function wordAt(text: string, offset: number): Word {
  let start = offset;
  while (wordCharacter.test(text[start - 1] ?? '')) start--;
  let end = offset;
  while (wordCharacter.test(text[end] ?? '')) end++;
  const lineStart = start === 0 ? 0 : text.lastIndexOf('\n', start - 1) + 1;
  const isDash =
    text[start] === '-' && start < offset && text.slice(lineStart, start).trim() === '';
  if (isDash) start++;

  const quote = /["']/.exec(text[start - 1] ?? '')?.[0] ?? '';
  const isClosed = quote !== '' && text[end] === quote;
  const rest = text.slice(isClosed ? end + 1 : end);
  return {
    start,
    end,
    text: text.slice(start, end),
    typed: text.slice(start, offset),
    before: text.slice(lineStart, start - quote.length),
    after: rest.slice(0, rest.search(/[\r\n]|$/)),
    quote,
    isClosed,
  };
}

export function hasColon({ after }: Word): boolean {
  return after.trimStart().startsWith(':');
}

/** On a line of its own, the word may be a key or begin a new item, so there can be two. */
export function slotsAt(text: string, word: Word): Slot[] {
  const before = word.before.trimEnd();
  const space = before === word.before && /[:-]$/.test(before) && !word.quote ? ' ' : '';
  if (before.endsWith(':')) return probeAt(text, word, 'value', space);
  if (!/(^|[-,[{])$/.test(before)) return [];
  const here = probeAt(text, word, 'member', space);
  const mayStartItem = before === '' && !word.quote && !hasColon(word) && !here[0]?.inFlow;
  return mayStartItem ? [...here, ...probeAt(text, word, 'member', '- ')] : here;
}

function probeAt(text: string, word: Word, role: Slot['role'], lead: string): Slot[] {
  const head = text.slice(0, word.start - word.quote.length) + lead;
  const colon = role === 'member' && !hasColon(word) ? ': ' : '';
  const probed = head + probe + colon + text.slice(word.isClosed ? word.end + 1 : word.end);
  const tree = treeOfText(probed);
  const { node, part, path } = tree.spotAt(head.length);
  const isFound = node.kind === 'scalar' && node.text === probe;
  if (!isFound || (part === 'key') !== (role === 'member')) return [];

  const holderPath = path.slice(0, -1);
  const holder = tree.nodeAt(holderPath);
  if (holder?.kind !== 'map') return [];
  const slot = { tree, role, lead, inFlow: holder.flow };
  if (role === 'value') return [{ ...slot, path, startsItem: false }];

  const startsItem = typeof holderPath.at(-1) === 'number' && holder.start === head.length;
  if (!holder.flow) {
    const isLineFree = hasColon(word) || /^\s*(#|$)/.test(word.after);
    const isInLine =
      isAligned(probed, tree, holderPath) &&
      (!startsItem || isAligned(probed, tree, holderPath.slice(0, -1)));
    if (!isLineFree || !isInLine || (lead === '- ' && !startsItem)) return [];
  }
  return [{ ...slot, path: holderPath, startsItem }];
}

/** The parser also finds a place for a probe that lines up with nothing. */
function isAligned(text: string, tree: DocumentTree, path: Path): boolean {
  const node = tree.nodeAt(path);
  if (node?.kind !== 'map' && node?.kind !== 'list') return false;
  const at = text.indexOf(probe);
  const own = node.members.findLast(({ start }) => start <= at);
  const columnOf = (offset: number = 0): number => offset - text.slice(0, offset).lastIndexOf('\n');
  return columnOf(own?.start) === columnOf(node.members[0]?.start);
}
