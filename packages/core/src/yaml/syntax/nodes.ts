import type { JsonScalar, Path, Span } from '../../model/index.js';

/** The span is the content's: it leaves out the anchor, the tag and any comment after it. */
interface Written extends Span {
  /** Where the anchor or tag starts, or else the content. */
  readonly outerStart: number;
  readonly tag: string | undefined;
}

export interface ScalarNode extends Written {
  readonly kind: 'scalar';
  /** A value that was left out is plain, with an empty span. */
  readonly style: 'plain' | 'single' | 'double' | 'block';
  /** Its characters, before they are read as a number, boolean or null. */
  readonly text: string;
  readonly value: JsonScalar;
}

export interface CollectionNode extends Written {
  readonly kind: 'map' | 'list';
  readonly flow: boolean;
  /** As written, with repeated keys and `<<`. */
  readonly members: readonly Member[];
}

export interface AliasNode extends Written {
  readonly kind: 'alias';
  readonly target: ScalarNode | CollectionNode | undefined;
}

export type TreeNode = ScalarNode | CollectionNode | AliasNode;

/** An entry of a map or an item of a list, from its key or dash to the end of its value. */
export interface Member extends Span {
  /** The key as kubectl reads it, or the index. */
  readonly step: string | number;
  readonly key?: TreeNode;
  readonly merges: boolean;
  /** The offset of its colon or dash. */
  readonly indicator?: number;
  /** The offset of the comma before it. */
  readonly comma?: number;
  readonly value: TreeNode;
}

/** A member, and the collection in whose text it stands. */
export interface Slot {
  readonly parent: CollectionNode;
  readonly member: Member;
}

export function resolved(node: TreeNode): ScalarNode | CollectionNode | undefined {
  return node.kind === 'alias' ? node.target : node;
}

export function isCollection(node: TreeNode | undefined): node is CollectionNode {
  return node?.kind === 'map' || node?.kind === 'list';
}

/** The maps that `<<` brings in. The one that wins, which was written first, comes last. */
export function mergeSources(value: TreeNode): TreeNode[] {
  return value.kind === 'list' ? value.members.map((item) => item.value).reverse() : [value];
}

const slotCache = new WeakMap<CollectionNode, ReadonlyMap<string | number, Slot>>();
const noSlots: ReadonlyMap<string | number, Slot> = new Map();

/** The members that count for kubectl: through aliases and `<<`, and the last of a repeated key. */
export function slotsOf(node: TreeNode): ReadonlyMap<string | number, Slot> {
  const parent = resolved(node);
  if (!isCollection(parent)) return noSlots;
  const cached = slotCache.get(parent);
  if (cached !== undefined) return cached;
  const slots = new Map<string | number, Slot>();
  for (const member of parent.members) {
    if (!member.merges) {
      slots.set(member.step, { parent, member });
      continue;
    }
    for (const source of mergeSources(member.value)) {
      for (const [step, slot] of slotsOf(source)) slots.set(step, slot);
    }
  }
  slotCache.set(parent, slots);
  return slots;
}

/** The slot at each step of a path, as far as the document has it. */
export function follow(root: TreeNode, path: Path): Slot[] {
  const trail: Slot[] = [];
  let node = root;
  for (const step of path) {
    const slot = slotsOf(node).get(step);
    if (slot === undefined) break;
    trail.push(slot);
    node = slot.member.value;
  }
  return trail;
}
