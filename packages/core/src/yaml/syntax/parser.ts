import type { TextFinding } from '../../model/index.js';
import { checkLength } from './limits.js';
import { onOneLine } from './lines.js';
import { item, NodeBuilder, none, type Properties } from './node-builder.js';
import type { CollectionNode, Member, TreeNode } from './nodes.js';
import { isTag } from './scalars.js';
import { type Rules, Scanner } from './scanner.js';
import type { Token } from './tokens.js';

export interface ParsedText {
  readonly text: string;
  readonly root: TreeNode;
  /** Whether it has aliases, `<<`, `?` or block scalars, by which an edit can reach other values. */
  readonly entangled: boolean;
  /** The first thing that kubectl would refuse. */
  readonly fault: TextFinding | undefined;
  /** The first token after the document, of which kubectl reads no more. */
  readonly next: Token;
  readonly valueCount: number;
  readonly scanner: Scanner;
}

const longestKey = 1024;

/** Reads a document's structure as kubectl does, and goes on past faults. Throws `LimitError`. */
export function parse(text: string, rules?: Rules): ParsedText {
  const scanner = new Scanner(text, rules);
  const nodes = new NodeBuilder(scanner);
  const parser = new Parser(scanner, nodes);
  const root = parser.document();
  checkLength(text, root);
  const { entangled, fault, counter } = nodes;
  return { text, root, entangled, fault, next: parser.token, valueCount: counter.total, scanner };
}

/** The same, but with the most that can be made of broken text. */
export function parseForgivingly(text: string): ParsedText {
  const parsed = parse(text);
  return parsed.fault === undefined ? parsed : parse(text, 'forgiving');
}

/** The grammar. A block's extent follows from the columns of its tokens. */
class Parser {
  token: Token;
  private readonly text: string;

  constructor(
    private readonly scanner: Scanner,
    private readonly nodes: NodeBuilder,
  ) {
    this.text = scanner.text;
    this.token = scanner.next();
  }

  document(): TreeNode {
    if (this.token.type === 'marker' && this.text[this.token.start] === '-') this.take();
    if (this.token.type === 'marker') this.nodes.refuse('misaligned', this.token);
    const root = this.blockNode(-1, false, 0);
    const isWhole = root.kind === 'map' || (root.kind === 'list' && root.flow);
    const mayLeaveText = isWhole && this.token.type !== 'colon';
    if (!mayLeaveText && this.isDeeperThan(-1)) this.nodes.refuse('keyExpected', this.token);
    const [tab] = this.scanner.tabs;
    if (tab !== undefined) this.nodes.refuse('misaligned', tab);
    return root;
  }

  private take(): Token {
    const { token } = this;
    this.token = this.scanner.next();
    return token;
  }

  private isDeeperThan(indent: number): boolean {
    const { type, column } = this.token;
    return column > indent && type !== 'end' && type !== 'marker';
  }

  /** What follows a colon or dash at `indent`. A value that was left out is placed at `emptyAt`. */
  private blockNode(indent: number, isOfKey: boolean, emptyAt: number): TreeNode {
    const properties = this.properties(indent);
    const { token } = this;
    const mayBeLevel = token.type === 'block' || (token.type === 'dash' && isOfKey);
    if (!this.isDeeperThan(mayBeLevel ? indent - 1 : indent))
      return this.nodes.empty(properties, emptyAt);
    if (token.type === 'dash') return this.blockList(properties, token.column === indent);
    if (!token.isKey && token.type !== 'question' && token.type !== 'colon') {
      return this.flowNode(properties, emptyAt);
    }
    if (properties === none) return this.blockMap(none, none);
    // Properties on the line of the first key belong to that key.
    const ofKey = properties.filter(({ end }) => onOneLine(this.text, end, token.start));
    return this.blockMap(properties.slice(0, properties.length - ofKey.length), ofKey);
  }

  private blockMap(properties: Properties, ofFirstKey: Properties): CollectionNode {
    const first = ofFirstKey[0] ?? this.token;
    const members = this.nodes.open(properties);
    members.push(this.blockEntry(first, ofFirstKey));
    // A key between two levels is a fault, but one left of the outermost level ends the document.
    const outside = Math.min(first.column - 1, this.nodes.depth > 1 ? first.indent : Infinity);
    while (this.isDeeperThan(outside)) {
      const { token } = this;
      if (token.column !== first.column) this.nodes.refuse('misaligned', token);
      if (token.type === 'dash') {
        this.nodes.refuse('misaligned', token);
        this.blockList(none, true);
      } else {
        members.push(this.blockEntry(token, this.properties(-1)));
      }
    }
    return this.nodes.close('map', false, members, properties, first.start, members.at(-1)?.end);
  }

  private blockEntry(first: Token, properties: Properties): Member {
    if (!first.leads) this.nodes.refuse('keyExpected', first);
    const { token } = this;
    const isExplicit = first.type === 'question';
    const key = isExplicit
      ? this.blockNode(first.column, false, this.take().end)
      : this.flowNode(properties, token.start);
    const isLevel = this.token.column === first.column;
    const hasColon = this.token.type === 'colon' && (isExplicit ? isLevel : this.isOnLineOf(key));
    if (!isExplicit && !(hasColon && this.isShortKey(first)))
      this.nodes.refuse('keyExpected', token);
    // What can be no key at all is passed over.
    if (!hasColon && this.token === first) this.take();
    const colon = hasColon ? this.take() : undefined;
    const name = this.nodes.startEntry(key);
    const value = colon
      ? this.blockNode(first.column, true, colon.end)
      : this.nodes.empty(none, key.end);
    return this.nodes.entry(name, first, key, colon, value, undefined);
  }

  private isOnLineOf(key: TreeNode): boolean {
    return this.scanner.json || this.token.start - this.token.column <= key.outerStart;
  }

  /** At its colon. */
  private isShortKey(first: Token): boolean {
    return this.scanner.json || this.token.start - first.start <= longestKey;
  }

  /** `isLevel` is for a list whose dashes stand in the column of its key. */
  private blockList(properties: Properties, isLevel: boolean): CollectionNode {
    const first = this.token;
    const members = this.nodes.open(properties);
    while (this.token.type === 'dash' && this.isDeeperThan(first.indent - (isLevel ? 1 : 0))) {
      const dash = this.take();
      if (!dash.leads || dash.column !== first.column) this.nodes.refuse('misaligned', dash);
      this.nodes.startItem();
      const value = this.blockNode(dash.column, false, dash.end);
      members.push(item(members.length, dash.start, value, undefined));
    }
    return this.nodes.close('list', false, members, properties, first.start, members.at(-1)?.end);
  }

  /** A scalar, an alias or brackets. */
  private flowNode(properties: Properties, emptyAt: number): TreeNode {
    switch (this.token.type) {
      case 'plain':
      case 'quoted':
      case 'block':
      case 'stray':
      case 'unclosed':
        return this.nodes.scalar(this.take(), properties);
      case 'alias':
        return this.nodes.alias(this.take(), properties);
      case 'open':
        return this.brackets(this.take(), properties);
      default:
        return this.nodes.empty(properties, emptyAt);
    }
  }

  private brackets(opener: Token, properties: Properties): CollectionNode {
    const isMap = this.text[opener.start] === '{';
    const members = this.nodes.open(properties);
    let comma: Token | undefined;
    while (this.isBetweenBrackets(opener)) {
      const { token } = this;
      const needsComma = members.length > 0 && comma === undefined;
      if (token.type === 'comma' || token.type === 'dash') {
        if (!needsComma || token.type === 'dash') this.nodes.refuse('brackets', token);
        comma = this.take();
      } else {
        if (needsComma) this.nodes.refuse('brackets', token);
        members.push(isMap ? this.flowEntry(comma) : this.flowItem(members.length, comma));
        comma = undefined;
      }
    }
    const isClosed = this.token.type === 'close' && this.token.brackets > opener.brackets;
    if (!isClosed || this.text[this.token.start] !== (isMap ? '}' : ']')) {
      this.nodes.refuse('brackets', this.token);
    }
    const end = isClosed ? this.take().end : (members.at(-1) ?? opener).end;
    return this.nodes.close(isMap ? 'map' : 'list', true, members, properties, opener.start, end);
  }

  private isBetweenBrackets(opener: Token): boolean {
    const { type, brackets } = this.token;
    return brackets > opener.brackets && type !== 'close' && this.isDeeperThan(-1);
  }

  private flowItem(index: number, comma: Token | undefined): Member {
    const first = this.token;
    const properties = this.properties(-1);
    this.nodes.startItem();
    if (!this.token.isKey && this.token.type !== 'colon' && first.type !== 'question') {
      return item(index, undefined, this.flowNode(properties, first.start), comma);
    }
    // `[a: 1]` holds a map without braces.
    this.nodes.entangled = true;
    const members = this.nodes.open(none);
    const pair = this.flowEntry(undefined, first, properties);
    members.push(pair);
    return item(
      index,
      undefined,
      this.nodes.close('map', true, members, none, pair.start, pair.end),
      comma,
    );
  }

  private flowEntry(comma: Token | undefined, first = this.token, taken = none): Member {
    const isExplicit = first.type === 'question';
    if (isExplicit) this.take();
    const key = this.flowNode(taken === none ? this.properties(-1) : taken, first.start);
    const hasColon = this.token.type === 'colon' && this.token.brackets > 0;
    if (hasColon && !isExplicit && !(this.isOnLineOf(key) && this.isShortKey(first))) {
      this.nodes.refuse('keyExpected', this.token);
    }
    const colon = hasColon ? this.take() : undefined;
    const name = this.nodes.startEntry(key);
    const value =
      colon && this.token.brackets > 0
        ? this.flowNode(this.properties(-1), colon.end)
        : this.nodes.empty(none, (colon ?? key).end);
    return this.nodes.entry(name, first, key, colon, value, comma);
  }

  private properties(indent: number): Properties {
    let found = none;
    while (
      (this.token.type === 'anchor' || this.token.type === 'tag') &&
      this.isDeeperThan(indent)
    ) {
      const token = this.take();
      if (token.type === 'tag' && !isTag(this.text.slice(token.start, token.end))) {
        this.nodes.refuse('noTag', token);
      }
      if (found.some(({ type }) => type === token.type))
        this.nodes.refuse('surplusProperty', token);
      else found = [...found, token];
    }
    return found;
  }
}
