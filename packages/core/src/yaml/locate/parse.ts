import { CST, Lexer, Parser } from 'yaml';
import { limits } from '../../model/index.js';
import { toStandard } from '../read/dialect.js';
import { isStandard } from '../read/events.js';
import { checkSize, tooDeep } from '../read/limits.js';
import { isMergeKey, keyName, plainValue, taggedValue } from '../read/scalars.js';
import { scan } from '../read/tokens.js';
import { everydayTree } from './everyday-tree.js';
import {
  type CollectionNode,
  type Member,
  resolved,
  type ScalarNode,
  type TreeNode,
} from './nodes.js';

export interface ParsedText {
  readonly text: string;
  readonly root: TreeNode;
  /** Whether it has aliases, `<<`, `?` or block scalars, by which an edit can reach other values. */
  readonly entangled: boolean;
}

type Tokens = readonly CST.SourceToken[];
type ScalarToken = CST.FlowScalar | CST.BlockScalar;

const scalarStyles = {
  alias: 'plain',
  scalar: 'plain',
  'single-quoted-scalar': 'single',
  'double-quoted-scalar': 'double',
  'block-scalar': 'block',
} as const;

/** Finds where everything is written, making what it can of broken text. Throws `LimitError`. */
export function parseNodes(text: string): ParsedText {
  checkSize(text.length);
  const root = everydayTree(text);
  return root === undefined ? parseAnyNodes(text) : { text, root, entangled: false };
}

export function parseAnyNodes(text: string): ParsedText {
  const scanned = scan(text);
  let standard = toStandard(scanned);
  // In broken text, `yaml` confines an open quote or bracket by the indentation as it was typed.
  if (standard.respelt && !isStandard(standard.text)) {
    standard = { text: scanned.text, respelt: false, originalOffset: (offset) => offset };
  }
  const document = firstDocument(standard.text);
  const builder = new NodeBuilder(standard.text);
  const root = builder.node(document?.value, document?.start ?? [], 0, 0);
  if (standard.respelt) moveBack(root, standard.originalOffset);
  return { text, root, entangled: builder.entangled || standard.respelt };
}

const offsetFields = ['start', 'end', 'outerStart', 'indicator', 'comma'] as const;

/** Gives a new tree the offsets of the text as it was written. */
function moveBack(part: TreeNode | Member, originalOffset: (offset: number) => number): void {
  const offsets: Partial<Record<(typeof offsetFields)[number], number>> = part;
  for (const field of offsetFields) {
    if (offsets[field] !== undefined) offsets[field] = originalOffset(offsets[field]);
  }
  if ('members' in part) for (const member of part.members) moveBack(member, originalOffset);
  if (!('step' in part)) return;
  if (part.key !== undefined) moveBack(part.key, originalOffset);
  moveBack(part.value, originalOffset);
}

function firstDocument(text: string): CST.Document | undefined {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) if (token.type === 'document') return token;
    if (parser.stack.length > limits.nestingDepth + 2) throw tooDeep();
  }
  return [...parser.end()].find((token) => token.type === 'document');
}

function find(tokens: Tokens | undefined, type: string): CST.SourceToken | undefined {
  return tokens?.find((token) => token.type === type);
}

function isProperty(token: CST.SourceToken): boolean {
  return token.type === 'anchor' || token.type === 'tag';
}

function endOf(token: { offset: number; source: string }): number {
  return token.offset + token.source.length;
}

class NodeBuilder {
  entangled = false;
  private readonly anchors = new Map<string, ScalarNode | CollectionNode | undefined>();

  constructor(private readonly text: string) {}

  /** `before` holds the node's anchor and tag; one that was left out is placed at `emptyAt`. */
  node(
    token: CST.Token | null | undefined,
    before: Tokens,
    emptyAt: number,
    depth: number,
  ): TreeNode {
    const properties = before.filter(isProperty);
    const anchor = find(properties, 'anchor')?.source.slice(1);
    const tag = find(properties, 'tag')?.source;
    const last = properties.at(-1);
    const start = token?.offset ?? (last === undefined ? emptyAt : endOf(last));
    const outerStart = properties[0]?.offset ?? start;
    const tagged = tag !== undefined;
    if (token?.type === 'alias') {
      this.entangled = true;
      const target = this.anchors.get(token.source.slice(1));
      return { kind: 'alias', start, outerStart, tagged, end: endOf(token), target };
    }
    if (anchor !== undefined) this.anchors.set(anchor, undefined);
    const node: ScalarNode | CollectionNode = CST.isCollection(token)
      ? { start, outerStart, tagged, ...this.collection(token, depth + 1) }
      : {
          start,
          outerStart,
          tagged,
          ...this.scalar(CST.isScalar(token) ? token : undefined, tag, start),
        };
    if (anchor !== undefined) this.anchors.set(anchor, this.anchors.get(anchor) ?? node);
    return node;
  }

  private scalar(
    token: ScalarToken | undefined,
    tag: string | undefined,
    start: number,
  ): Pick<ScalarNode, 'kind' | 'style' | 'text' | 'value' | 'end'> {
    const style = scalarStyles[token?.type ?? 'scalar'];
    const text = CST.resolveAsScalar(token, false, () => undefined)?.value ?? '';
    const untagged = style === 'plain' ? plainValue(text) : text;
    const value = tag === undefined ? untagged : (taggedValue(tag, text) ?? null);
    return { kind: 'scalar', style, text, value, end: token ? this.scalarEnd(token) : start };
  }

  private scalarEnd(token: ScalarToken): number {
    if (token.type !== 'block-scalar') return endOf(token);
    this.entangled = true;
    const header = token.props.map((part) => ('source' in part ? part.source : ''));
    const source = header.join('') + token.source;
    const keepsBlankLines = header[0]?.includes('+') ?? false;
    if (keepsBlankLines) return token.offset + source.replace(/\r?\n$/, '').length;
    const lastCharacter = source.trimEnd().length;
    return token.offset + lastCharacter + source.slice(lastCharacter).search(/\r|\n|$/);
  }

  private collection(
    token: CST.BlockMap | CST.BlockSequence | CST.FlowCollection,
    depth: number,
  ): Pick<CollectionNode, 'kind' | 'flow' | 'members' | 'end'> {
    if (depth > limits.nestingDepth) throw tooDeep();
    const flow = token.type === 'flow-collection';
    const isMap = flow ? token.start.source === '{' : token.type === 'block-map';
    const members: Member[] = [];
    for (const item of token.items as CST.CollectionItem[]) {
      const member = isMap ? this.entry(item, depth) : this.item(item, members.length, depth);
      if (member !== undefined) members.push(member);
    }
    const closer = flow ? token.end[0] : undefined;
    const closed = closer?.type === 'flow-map-end' || closer?.type === 'flow-seq-end';
    const end = closed ? endOf(closer) : (members.at(-1)?.end ?? token.offset + 1);
    return { kind: isMap ? 'map' : 'list', flow, members, end };
  }

  private entry(item: CST.CollectionItem, depth: number): Member | undefined {
    const colon = find(item.sep, 'map-value-ind');
    const question = find(item.start, 'explicit-key-ind');
    const first = item.key ?? question ?? colon ?? item.value;
    if (first === undefined) return undefined;
    // A half-typed key, with no colon yet, arrives as a value.
    const hasKey = item.sep !== undefined || item.key !== undefined;
    const key = this.node(hasKey ? item.key : item.value, item.start, first.offset, depth);
    const emptyAt = colon === undefined ? key.end : endOf(colon);
    const value = this.node(hasKey ? item.value : undefined, item.sep ?? [], emptyAt, depth);
    const name = resolved(key);
    const step = name?.kind === 'scalar' ? keyName(name.value, name.text) : undefined;
    const tag = find(item.start, 'tag')?.source;
    const merges = key.kind === 'scalar' && isMergeKey(key.text, key.style === 'plain', tag);
    if (merges || question !== undefined) this.entangled = true;
    return {
      step: step ?? this.text.slice(key.start, key.end),
      start: question?.offset ?? key.outerStart,
      end: value.end,
      key,
      merges,
      indicator: colon?.offset,
      comma: find(item.start, 'comma')?.offset,
      value,
    };
  }

  private item(item: CST.CollectionItem, index: number, depth: number): Member | undefined {
    const dash = find(item.start, 'seq-item-ind');
    const token = item.value ?? item.key;
    const isLeftOut = (part: CST.SourceToken): boolean => isProperty(part) || part.source === '?';
    if (!dash && !token && !item.start.some(isLeftOut)) return undefined;
    const value =
      this.pair(item, depth + 1) ?? this.node(token, item.start, dash ? endOf(dash) : 0, depth);
    return {
      step: index,
      start: dash?.offset ?? value.outerStart,
      end: value.end,
      merges: false,
      indicator: dash?.offset,
      comma: find(item.start, 'comma')?.offset,
      value,
    };
  }

  /** `[a: 1]` holds a map without braces. */
  private pair(item: CST.CollectionItem, depth: number): CollectionNode | undefined {
    const indicator = find(item.sep, 'map-value-ind') ?? find(item.start, 'explicit-key-ind');
    const member = indicator && this.entry(item, depth);
    if (member === undefined) return undefined;
    this.entangled = true;
    const { start, end } = member;
    return {
      kind: 'map',
      flow: true,
      members: [member],
      start,
      end,
      outerStart: start,
      tagged: false,
    };
  }
}
