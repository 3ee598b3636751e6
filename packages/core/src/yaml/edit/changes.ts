import {
  type Change,
  deepEqual,
  isObject,
  type Json,
  type JsonObject,
  type Path,
  setOwn,
  type TextEdit,
  valueAt,
} from '../../model/index.js';
import { onOneLine } from '../syntax/lines.js';
import { fitsOneLine, hasMembers, MemberEditor } from './members.js';
import { follow, isCollection, resolved, type Slot, slotsOf } from '../syntax/nodes.js';
import { type ParsedText, parseForgivingly } from '../syntax/parser.js';
import { readValue, valueOf } from '../syntax/values.js';
import { blockText, doubleQuoted, inlineText, type Style } from './style.js';
import { applyEdits, composeEdits, insertion } from './text-edits.js';

type Edits = TextEdit[] | undefined;

const blockHeader = /[|>][-+\d]*$/m;

/** Turns changes to values into edits to text. */
export class ChangeEditor {
  private readonly members: MemberEditor;

  constructor(
    private readonly parsed: ParsedText,
    private readonly style: Style,
  ) {
    this.members = new MemberEditor(parsed.text, style);
  }

  /** Each change sees the result of those before it. */
  editsFor(changes: readonly Change[]): Edits {
    let edits: TextEdit[] = [];
    for (const change of changes) {
      const next = this.after(edits).checkedEdits(change);
      if (next === undefined) return undefined;
      edits = edits.length === 0 ? next : composeEdits(edits, next);
    }
    return edits.filter(({ start, end, text }) => this.parsed.text.slice(start, end) !== text);
  }

  /** Whether `editsFor` is sure to do without reading the whole text again. */
  isQuick([change, ...more]: readonly Change[]): boolean {
    if (change === undefined || more.length > 0) return false;
    if (this.parsed.entangled) return this.staysInPlace(change);
    return change.action !== 'set' || fitsOneLine(change.value);
  }

  private after(edits: readonly TextEdit[]): ChangeEditor {
    if (edits.length === 0) return this;
    return new ChangeEditor(parseForgivingly(applyEdits(this.parsed.text, edits)), this.style);
  }

  /** Where an edit could reach other values, the result is read back to see that it didn't. */
  private checkedEdits(change: Change): Edits {
    const { text, entangled } = this.parsed;
    if (!entangled || this.staysInPlace(change)) {
      const edits = this.edits(change);
      // A new block scalar could take in the comments and blank lines below it.
      if (!edits?.some((edit) => blockHeader.test(edit.text))) return edits;
    }
    const before = readValue(text);
    const edits = before === undefined ? undefined : this.edits(change);
    if (before === undefined || edits === undefined) return undefined;
    const after = readValue(applyEdits(text, edits));
    return deepEqual(after, this.expected(before, change)) ? edits : undefined;
  }

  /** Whether it only respells a key or a one-line scalar that no alias or merge shares. */
  private staysInPlace(change: Change): boolean {
    const { text, root } = this.parsed;
    const trail = follow(root, change.path);
    const isUnshared = trail.every(
      ({ parent, member }, i) =>
        parent === (trail[i - 1]?.member.value ?? root) &&
        slotsOf(parent).size === parent.members.length &&
        [parent, member.key ?? parent, member.value].every(
          (node) => node.outerStart === node.start,
        ),
    );
    const slot = trail.length === change.path.length ? trail.at(-1) : undefined;
    if (slot === undefined || !isUnshared) return false;
    if (change.action === 'rename') return !slot.parent.members.some(({ merges }) => merges);
    const { start, value } = slot.member;
    if (value.kind !== 'scalar' || value.end === value.start || !onOneLine(text, start, value.end))
      return false;
    return change.action === 'quote' || (change.action === 'set' && fitsOneLine(change.value));
  }

  private edits(change: Change): Edits {
    const { path } = change;
    const trail = follow(this.parsed.root, path);
    const slot = trail.at(-1);
    const exists = slot !== undefined && trail.length === path.length;
    if (change.action === 'set') {
      if (exists) return this.replace(slot, path, change.value);
      return this.add(slot, path.slice(trail.length), change.value);
    }
    if (!exists) return change.action === 'remove' && path.length > 0 ? [] : undefined;
    switch (change.action) {
      case 'remove':
        return this.remove(slot, trail.at(-2), path);
      case 'rename':
        return this.rename(slot, change.key);
      case 'quote':
        return change.isSecret ? quotesAround(slot.member.value) : this.quote(slot);
      case 'wrap-in-list':
        return (
          this.members.wrapInList(slot) ?? this.members.replace(slot, [valueOf(slot.member.value)])
        );
    }
  }

  private replace(slot: Slot, path: Path, value: Json): Edits {
    const node = slot.member.value;
    const old = valueOf(node);
    if (deepEqual(old, value)) return [];
    const [key] = isObject(value) ? Object.keys(value) : [];
    if (key !== undefined && deepEqual({ [key]: old }, value)) {
      return this.members.wrapInMap(slot, key) ?? this.members.replace(slot, value);
    }
    const parts = slotsOf(node);
    const isAlike = Array.isArray(value)
      ? node.kind === 'list' && value.length === parts.size
      : node.kind === 'map' && isObject(value) && Object.keys(value).some((key) => parts.has(key));
    if (!isAlike || typeof value !== 'object' || value === null) {
      return this.members.replace(slot, value);
    }
    // Going member by member keeps the comments and quoting of what stays.
    const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
    const gone = [...parts.keys()].filter((step) => !Object.hasOwn(value, step));
    return this.editsFor([
      ...members.map(
        ([step, item]) => ({ action: 'set', path: [...path, step], value: item }) as const,
      ),
      ...gone.map((step) => ({ action: 'remove', path: [...path, step] }) as const),
    ]);
  }

  /** Adds a value at `missing`, a path below the slot or the root. */
  private add(slot: Slot | undefined, missing: Path, value: Json): Edits {
    const { root } = this.parsed;
    const node = resolved(slot?.member.value ?? root);
    const [step, ...rest] = missing;
    if (step === undefined || rest.some((next) => typeof next === 'number' && next > 0))
      return undefined;
    const count = isCollection(node) ? node.members.length : 0;
    const fits = isCollection(node)
      ? node.kind === (typeof step === 'number' ? 'list' : 'map')
      : node?.value === null;
    if (!fits || (typeof step === 'number' && step !== count)) return undefined;
    const last = isCollection(node) ? node.members.at(-1) : undefined;
    if (isCollection(node) && last)
      return this.members.append(node, last, step, nested(rest, value));
    const whole = nested(missing, value);
    if (slot !== undefined) return this.members.replace(slot, whole);
    if (root.end > root.start)
      return [{ start: root.start, end: root.end, text: inlineText(whole, this.style) }];
    return [insertion(0, blockText(whole, this.style, 0) + this.style.lineBreak)];
  }

  private remove(slot: Slot, holder: Slot | undefined, path: Path): Edits {
    const { parent, member } = slot;
    if (parent.members.length === 1) {
      const empty = parent.kind === 'map' ? {} : [];
      if (holder !== undefined) return this.members.replace(holder, empty);
      return [{ start: parent.start, end: parent.end, text: JSON.stringify(empty) }];
    }
    const edits = this.members.remove(slot);
    const isRepeated =
      slotsOf(parent).size < parent.members.length &&
      parent.members.some((other) => other !== member && other.step === member.step);
    if (!isRepeated) return edits;
    const rest = this.after(edits).edits({ action: 'remove', path });
    return rest && composeEdits(edits, rest);
  }

  private rename({ parent, member }: Slot, name: string): Edits {
    if (name === member.step) return [];
    if (parent.kind !== 'map' || slotsOf(parent).has(name)) return undefined;
    return parent.members.flatMap(({ step, key }) => {
      if (step !== member.step || key === undefined) return [];
      const start = key.tag ? key.outerStart : key.start;
      return [{ start, end: key.end, text: inlineText(name, this.style, key) }];
    });
  }

  private quote({ member }: Slot): Edits {
    const { value } = member;
    if (value.kind !== 'scalar') return undefined;
    if (value.style !== 'plain' && !value.tag) return [];
    return [this.members.overwrite(member, doubleQuoted(value.text))];
  }

  /** What the document should read as after the change. Alters `root`. */
  private expected(root: Json, change: Change): Json {
    const { path } = change;
    if (change.action === 'set') return withValue(root, path, change.value);
    const old = valueAt(root, path) as Json | undefined;
    if (old === undefined) return root;
    if (change.action === 'wrap-in-list') return withValue(root, path, [old]);
    if (change.action === 'quote') {
      const node = follow(this.parsed.root, path).at(-1)?.member.value;
      return withValue(root, path, node?.kind === 'scalar' ? node.text : old);
    }
    const parentPath = path.slice(0, -1);
    const parent = valueAt(root, parentPath) as Json[] | JsonObject;
    if (Array.isArray(parent)) parent.splice(Number(path.at(-1)), 1);
    else Reflect.deleteProperty(parent, String(path.at(-1)));
    return change.action === 'rename' ? withValue(root, [...parentPath, change.key], old) : root;
  }
}

function quotesAround({ start, end }: { start: number; end: number }): Edits {
  return [start, end].map((offset) => ({ start: offset, end: offset, text: '"' }));
}

function nested(path: Path, value: Json): Json {
  return path.reduceRight<Json>(
    (inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }),
    value,
  );
}

function withValue(holder: Json | undefined, path: Path, value: Json): Json {
  const [step, ...rest] = path;
  if (step === undefined || holder === undefined || !hasMembers(holder)) return nested(path, value);
  const inner = withValue(valueAt(holder, [step]) as Json | undefined, rest, value);
  setOwn(holder as JsonObject, String(step), inner);
  return holder;
}
