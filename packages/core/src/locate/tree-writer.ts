import type { Span } from '../model/finding.js';
import { deepEqual, isObject, type Json, type JsonObject, ownValue } from '../model/json.js';
import type { Path } from '../model/path.js';
import { columnOf, lineEnd, lineStart, onOneLine, startsLine } from './lines.js';
import { fitsOneLine, hasMembers } from './members.js';
import {
  type CollectionNode,
  isCollection,
  resolved,
  type Slot,
  slotsOf,
  type TreeNode,
  valueOf,
} from './nodes.js';
import type { Regions } from './regions.js';
import { blockText, inlineText, type Style } from './style.js';

/** The member that a new one continues. */
export interface Provenance extends Slot {
  readonly document: Regions;
}

/** A member to write. */
interface Entry {
  readonly path: Path;
  readonly value: Json;
  readonly origin: Provenance | undefined;
}

/** `lead` holds whole lines. `body` starts after the margin. */
interface Written {
  readonly lead: readonly string[];
  readonly body: string;
}

const lineBreaks = /\r\n?|\n/;

export function pathKey(path: Path): string {
  return JSON.stringify(path);
}

/** Writes a value once, copying the text of every member that equals the one it continues. */
export class TreeWriter {
  readonly copied = new Map<Regions, Span[]>();
  /** The paths above which a comment can stand. */
  readonly commentable = new Set<string>();
  private readonly anchors = new Map<string, TreeNode>();
  private readonly style: Style;

  constructor(
    private readonly own: Regions,
    private readonly origins: ReadonlyMap<string, Provenance>,
    /** Comments to add above a path. */
    private readonly strays: ReadonlyMap<string, readonly string[]>,
  ) {
    this.style = own.style;
  }

  document(value: JsonObject): string {
    const { own } = this;
    const { root, text } = own;
    const last = isCollection(root) && !root.flow ? root.members.at(-1) : undefined;
    const start = last ? lineStart(text, root.start) : root.start;
    const end = last ? own.of(last).end : root.end;
    const margin = marginAt(text, root.start);
    const entries = this.entriesOf([], value, own, root);
    const body = last
      ? this.lines(this.blockMembers(entries, margin), margin)
      : this.flowCollection(value, entries, margin, spansLines(text, root) ?? false);
    const comments = this.straysAbove([], margin).map((line) => line + this.style.lineBreak);
    const after = this.copy(own, end, text.length);
    return this.copy(own, 0, start) + comments.join('') + body + after;
  }

  private entriesOf(path: Path, value: Json, document?: Regions, node?: TreeNode): Entry[] {
    const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value ?? {});
    return members.map(([step, item]: [string | number, Json]) => {
      const slot = node && slotsOf(node).get(step);
      const inherited = document && slot && { document, ...slot };
      const origin = this.origins.get(pathKey([...path, step])) ?? inherited;
      return { path: [...path, step], value: item, origin };
    });
  }

  private childrenOf({ path, value, origin }: Entry): Entry[] {
    const entries = this.entriesOf(path, value, origin?.document, origin?.member.value);
    const node = origin?.member.value;
    const merge = node?.kind === 'map' ? node.members.find(({ merges }) => merges) : undefined;
    if (!origin || node?.kind !== 'map' || !merge || node.members[0] !== merge) return entries;
    // A leading `<<` stays, as long as the map still has every key that it brings.
    const merged = valueOf(merge.value);
    if (!isObject(merged) || !isObject(value) || !this.resolves(merge.value)) return entries;
    if (Object.keys(merged).some((key) => !Object.hasOwn(value, key))) return entries;
    const isBrought = (entry: Entry): boolean =>
      entry.origin?.parent !== node &&
      deepEqual(ownValue(merged, String(entry.path.at(-1))), entry.value);
    const ofMerge = { document: origin.document, parent: node, member: merge };
    const kept = { path: [...path, merge.step], value: merged, origin: ofMerge };
    return [kept, ...entries.filter((entry) => !isBrought(entry))];
  }

  private blockMembers(entries: readonly Entry[], margin: string): Written[] {
    return entries.map((entry) => {
      const lead = this.leadOf(entry, margin);
      const head = typeof entry.path.at(-1) === 'number' ? '-' : this.keyOf(entry);
      const rest = this.copiedBlock(entry, margin);
      if (rest !== undefined) return { lead, body: head + rest };
      const written = this.newBlock(entry, margin);
      const isGap = written.lead.every((line) => line === '');
      return {
        lead: isGap ? [...written.lead, ...lead] : [...lead, ...written.lead],
        body: head + written.body,
      };
    });
  }

  /** What follows the colon or dash, as it was written. */
  private copiedBlock(entry: Entry, margin: string): string | undefined {
    const { origin, path } = entry;
    if (origin === undefined) return undefined;
    const { document, parent, member } = origin;
    const { indicator, value: node } = member;
    const isInline = !isBlock(node) && onOneLine(document.text, member.start, node.end);
    const isSameSort = (typeof path.at(-1) === 'number') === (parent.kind === 'list');
    if (!(isInline || (isSameSort && !parent.flow)) || !this.take(entry)) return undefined;
    if (parent.flow || indicator === undefined) {
      return ` ${this.copy(document, node.outerStart, node.end)}`;
    }
    const rest = this.copy(document, indicator + 1, document.of(member).end);
    return this.shift(rest, columnOf(document.text, member.start), margin);
  }

  private newBlock(entry: Entry, margin: string): Written {
    const { value, origin, path } = entry;
    const { style } = this;
    const node = origin && resolved(origin.member.value);
    const isItem = typeof path.at(-1) === 'number';
    const isAlike = isCollection(node) && node.kind === (Array.isArray(value) ? 'list' : 'map');
    if (typeof value === 'string' && !fitsOneLine(value)) {
      return { lead: [], body: blockText({ k: value }, style, margin.length).slice('k:'.length) };
    }
    const staysFlow =
      isAlike && node.flow && node.members.length > 0 && !origin?.document.style.json;
    if (!hasMembers(value) || staysFlow) {
      const text = this.newFlow(entry, margin, false);
      return { lead: [], body: ` ${text}${this.besides(origin)}` };
    }
    const usual = Array.isArray(value) && !style.indentsLists ? 0 : style.indent;
    const written = isAlike && !isItem ? indentOf(origin, node) : undefined;
    const inner = margin + ' '.repeat(isItem ? '- '.length : (written ?? usual));
    const [first, ...others] = this.blockMembers(this.childrenOf(entry), inner);
    if (first === undefined) return { lead: [], body: '' };
    if (!isItem) {
      // A blank line that set a member off now sets off the key that was put around it.
      const gap = origin ? 0 : [...first.lead, first.body].findIndex((line) => line.trim() !== '');
      const lines = this.lines([{ ...first, lead: first.lead.slice(gap) }, ...others], inner);
      return {
        lead: first.lead.slice(0, gap),
        body: this.besides(origin) + style.lineBreak + lines,
      };
    }
    const lead = first.lead.map((line) => (line.trim() === '' ? '' : margin + line.trimStart()));
    const lines = this.lines([{ lead: [], body: first.body }, ...others], inner);
    return { lead, body: ` ${lines.slice(inner.length)}` };
  }

  private flowCollection(value: Json, entries: Entry[], margin: string, isTall: boolean): string {
    const { lineBreak, indent } = this.style;
    const [open, close] = Array.isArray(value) ? ['[', ']'] : ['{', '}'];
    const inner = isTall
      ? margin + (/^\t/m.test(this.own.text) ? '\t' : ' '.repeat(indent))
      : margin;
    const members = entries.map((entry, index) => {
      const lead = isTall ? this.leadOf(entry, inner) : [];
      const key = typeof entry.path.at(-1) === 'number' ? '' : `${this.keyOf(entry)} `;
      const text = this.copiedFlow(entry, inner) ?? this.newFlow(entry, inner, isTall);
      return { lead, body: key + text + (index < entries.length - 1 ? ',' : '') };
    });
    if (!isTall) return open + members.map(({ body }) => body).join(' ') + close;
    return open + lineBreak + this.lines(members, inner) + lineBreak + margin + close;
  }

  private copiedFlow(entry: Entry, margin: string): string | undefined {
    if (entry.origin === undefined || !this.speaksAlike(entry.origin)) return undefined;
    const { document, parent, member } = entry.origin;
    const { value: node, start } = member;
    const fits = node.kind === 'scalar' ? parent.flow && node.end > node.start : !isBlock(node);
    if (!fits || !this.take(entry)) return undefined;
    const text = this.copy(document, node.outerStart, node.end);
    return this.shift(text, marginAt(document.text, start).length, margin);
  }

  private newFlow(entry: Entry, margin: string, isParentTall: boolean): string {
    const { value, origin } = entry;
    const node = origin && resolved(origin.member.value);
    if (!hasMembers(value)) return inlineText(value, this.style, node);
    const isTall = (origin && spansLines(origin.document.text, node)) ?? isParentTall;
    return this.flowCollection(value, this.childrenOf(entry), margin, isTall);
  }

  /** The key with its colon. */
  private keyOf({ path, origin }: Entry): string {
    const step = path.at(-1) ?? '';
    const key = origin && this.speaksAlike(origin) ? origin.member.key : undefined;
    const isKept = origin?.member.step === step && key?.kind === 'scalar';
    const kept = isKept ? origin.document.text.slice(key.start, key.end) : undefined;
    return `${kept ?? inlineText(step, this.style, key)}:`;
  }

  private speaksAlike({ document }: Provenance): boolean {
    return document.style.json === this.style.json;
  }

  private leadOf({ path, origin }: Entry, margin: string): string[] {
    this.commentable.add(pathKey(path));
    const strays = this.straysAbove(path, margin);
    if (origin === undefined || !this.speaksAlike(origin)) return strays;
    const { document, member } = origin;
    const { start, end } = document.of(member).lead;
    const text = this.copy(document, start, end);
    const shifted = this.shift(`\n${text}`, columnOf(document.text, member.start), margin);
    return [...shifted.split(lineBreaks).slice(1, -1), ...strays];
  }

  private straysAbove(path: Path, margin: string): string[] {
    const comments = this.style.json ? [] : (this.strays.get(pathKey(path)) ?? []);
    return comments.map((comment) => margin + comment);
  }

  /** The comment beside a member's key or its one-line value. */
  private besides(origin: Provenance | undefined): string {
    if (origin === undefined || origin.parent.flow) return '';
    const { document, member } = origin;
    const isOneLine = !isBlock(member.value) && onOneLine(document.text, member.start, member.end);
    const start = isOneLine ? member.end : (member.indicator ?? member.end) + 1;
    const end = lineEnd(document.text, start);
    return /^\s+#/.test(document.text.slice(start, end)) ? this.copy(document, start, end) : '';
  }

  /** Whether the old text says the new value here. If so, its anchors count as written. */
  private take({ value, origin }: Entry): boolean {
    const node = origin?.member.value;
    if (!origin || !node || !deepEqual(valueOf(node), value) || !this.resolves(node)) return false;
    for (const inner of descendants(node)) {
      const properties = origin.document.text.slice(inner.outerStart, inner.start);
      const name = /&(\S+)/.exec(properties)?.[1];
      if (name !== undefined) this.anchors.set(name, inner);
    }
    return true;
  }

  /** Whether each alias in a node would still find its anchor before it. */
  private resolves(node: TreeNode): boolean {
    const inside = descendants(node);
    const aliases = inside.filter((inner) => inner.kind === 'alias');
    if (aliases.length === 0) return true;
    const known = new Set([...this.anchors.values(), ...inside]);
    return aliases.every(({ target }) => target !== undefined && known.has(target));
  }

  private copy(document: Regions, start: number, end: number): string {
    const spans = this.copied.get(document) ?? [];
    spans.push({ start, end });
    this.copied.set(document, spans);
    return document.text.slice(start, end);
  }

  /** Moves the lines after the first from one margin to another. */
  private shift(text: string, column: number, margin: string): string {
    const moved = text.split(lineBreaks).map((line, index) => {
      if (index === 0 || line === '' || column === margin.length) return line;
      return margin + line.slice(Math.min(column, line.search(/\S|$/)));
    });
    return moved.join(this.style.lineBreak);
  }

  private lines(members: readonly Written[], margin: string): string {
    return members.flatMap(({ lead, body }) => [...lead, margin + body]).join(this.style.lineBreak);
  }
}

function isBlock(node: TreeNode): boolean {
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

function marginAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
}

/** Whether the members between brackets have lines of their own; undefined for any other node. */
function spansLines(text: string, node: TreeNode | undefined): boolean | undefined {
  const first = isCollection(node) && node.flow ? node.members[0] : undefined;
  return first && startsLine(text, first.start);
}

/** How much deeper than its key a block was written. */
function indentOf(origin: Provenance | undefined, node: CollectionNode): number | undefined {
  const first = node.members[0];
  if (!first || node.flow || origin?.member.value !== node || !origin.member.key) return undefined;
  const { text } = origin.document;
  return columnOf(text, first.start) - columnOf(text, origin.member.start);
}
