import {
  deepEqual,
  isObject,
  type Json,
  type JsonObject,
  ownValue,
  type Path,
} from '../../model/index.js';
import { Copier, isBlock, type Provenance } from './copier.js';
import { columnOf, lineStart, onOneLine, startsLine } from '../syntax/lines.js';
import { fitsOneLine, hasMembers } from './members.js';
import {
  type CollectionNode,
  isCollection,
  resolved,
  slotsOf,
  type TreeNode,
} from '../syntax/nodes.js';
import { valueOf } from '../syntax/values.js';
import type { Regions } from './regions.js';
import { blockText, inlineText, type Style } from './style.js';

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

export function pathKey(path: Path): string {
  return JSON.stringify(path);
}

/** Writes a value once, copying the text of every member that equals the one it continues. */
export class TreeWriter {
  readonly copier: Copier;
  /** The paths above which a comment can stand. */
  readonly commentable = new Set<string>();
  private readonly flowIndent: string;
  private readonly style: Style;

  constructor(
    private readonly own: Regions,
    private readonly origins: ReadonlyMap<string, Provenance>,
    /** Comments to add above a path. */
    private readonly strays: ReadonlyMap<string, readonly string[]>,
  ) {
    this.style = own.style;
    this.copier = new Copier(own.style.lineBreak);
    this.flowIndent = /^\t/m.test(own.text) ? '\t' : ' '.repeat(own.style.indent);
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
    const after = this.copier.copy(own, end, text.length);
    return this.copier.copy(own, 0, start) + comments.join('') + body + after;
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
    if (!isObject(merged) || !isObject(value) || !this.copier.resolves(merge.value)) return entries;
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
    if (!(isInline || (isSameSort && !parent.flow)) || !this.copier.take(origin, entry.value))
      return undefined;
    if (parent.flow || indicator === undefined) {
      return ` ${this.copier.copy(document, node.outerStart, node.end)}`;
    }
    const rest = this.copier.copy(document, indicator + 1, document.of(member).end);
    return this.copier.shift(rest, columnOf(document.text, member.start), margin);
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
      return { lead: [], body: ` ${text}${this.copier.besides(origin)}` };
    }
    const usual = Array.isArray(value) && !style.indentsLists ? 0 : style.indent;
    const written = isAlike && !isItem ? indentOf(origin, node) : undefined;
    const inner = margin + ' '.repeat(isItem ? '- '.length : (written ?? usual));
    const [first, ...others] = this.blockMembers(this.childrenOf(entry), inner);
    if (first === undefined) return { lead: [], body: '' };
    const tail = this.copier.tail(origin, margin);
    if (!isItem) {
      // A blank line that set a member off now sets off the key that was put around it.
      const gap = origin ? 0 : [...first.lead, first.body].findIndex((line) => line.trim() !== '');
      const lines = this.lines([{ ...first, lead: first.lead.slice(gap) }, ...others], inner);
      return {
        lead: first.lead.slice(0, gap),
        body: this.copier.besides(origin) + style.lineBreak + lines + tail,
      };
    }
    const lead = first.lead.map((line) => (line.trim() === '' ? '' : margin + line.trimStart()));
    const lines = this.lines([{ lead: [], body: first.body }, ...others], inner);
    return { lead, body: ` ${lines.slice(inner.length)}${tail}` };
  }

  private flowCollection(value: Json, entries: Entry[], margin: string, isTall: boolean): string {
    const { lineBreak } = this.style;
    const [open, close] = Array.isArray(value) ? ['[', ']'] : ['{', '}'];
    const inner = isTall ? margin + this.flowIndent : margin;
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
    const { origin } = entry;
    if (origin === undefined || !this.speaksAlike(origin)) return undefined;
    const { document, parent, member } = origin;
    const { value: node, start } = member;
    const fits = node.kind === 'scalar' ? parent.flow && node.end > node.start : !isBlock(node);
    if (!fits || !this.copier.take(origin, entry.value)) return undefined;
    const text = this.copier.copy(document, node.outerStart, node.end);
    return this.copier.shift(text, marginAt(document.text, start).length, margin);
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
    const text = this.copier.copy(document, start, end);
    const shifted = this.copier.shift(`\n${text}`, columnOf(document.text, member.start), margin);
    return [...shifted.split(this.style.lineBreak).slice(1, -1), ...strays];
  }

  private straysAbove(path: Path, margin: string): string[] {
    const comments = this.style.json ? [] : (this.strays.get(pathKey(path)) ?? []);
    return comments.map((comment) => margin + comment);
  }

  private lines(members: readonly Written[], margin: string): string {
    return members.flatMap(({ lead, body }) => [...lead, margin + body]).join(this.style.lineBreak);
  }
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
