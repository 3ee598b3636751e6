import { limits, type Span, type TextFinding } from '../../model/index.js';
import { fault, refusals } from './fault.js';
import { checkLength, tooDeep, ValueCounter } from './limits.js';
import { onOneLine } from './lines.js';
import {
  type CollectionNode,
  isCollection,
  type Member,
  mergeSources,
  resolved,
  type ScalarNode,
  type TreeNode,
} from './nodes.js';
import { isMergeKey, isTag, keyName, plainValue, taggedValue } from './scalars.js';
import { type Rules, Scanner, type Token } from './scanner.js';
import { faultInQuotes, textOf } from './strings.js';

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

/** A node's anchor and tag. */
type Properties = readonly Token[];

const none: Properties = [];
const longestKey = 1024;

/** Reads a document's structure as kubectl does, and goes on past faults. Throws `LimitError`. */
export function parse(text: string, rules?: Rules): ParsedText {
  const scanner = new Scanner(text, rules);
  const parser = new Parser(scanner);
  const root = parser.document();
  checkLength(text, root);
  const { entangled, fault, token: next, counter } = parser;
  return { text, root, entangled, fault, next, valueCount: counter.total, scanner };
}

/** The same, but with the most that can be made of broken text. */
export function parseForgivingly(text: string): ParsedText {
  const parsed = parse(text);
  return parsed.fault === undefined ? parsed : parse(text, 'forgiving');
}

class Parser {
  entangled = false;
  fault: TextFinding | undefined;
  token: Token;
  readonly counter = new ValueCounter();
  private readonly text: string;
  /** An anchor's node is undefined until it ends. */
  private readonly anchors = new Map<string, ScalarNode | CollectionNode | undefined>();
  private depth = 0;

  constructor(private readonly scanner: Scanner) {
    this.text = scanner.text;
    this.token = scanner.next();
  }

  document(): TreeNode {
    if (this.token.type === 'marker' && this.text[this.token.start] === '-') this.take();
    if (this.token.type === 'marker') this.refuse('misaligned', this.token);
    const root = this.blockNode(-1, false, 0);
    const isWhole = root.kind === 'map' || (root.kind === 'list' && root.flow);
    const mayLeaveText = isWhole && this.token.type !== 'colon';
    if (!mayLeaveText && this.isDeeperThan(-1)) this.refuse('keyExpected', this.token);
    const [tab] = this.scanner.tabs;
    if (tab !== undefined) this.refuse('misaligned', tab);
    return root;
  }

  private take(): Token {
    const { token } = this;
    this.token = this.scanner.next();
    return token;
  }

  private refuse(reason: keyof typeof refusals, span: Span): void {
    this.fault ??= fault(refusals[reason], span);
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
      return this.empty(properties, emptyAt);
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
    const members = this.open(properties);
    members.push(this.blockEntry(first, ofFirstKey));
    // A key between two levels is a fault, but one left of the outermost level ends the document.
    const outside = Math.min(first.column - 1, this.depth > 1 ? first.indent : Infinity);
    while (this.isDeeperThan(outside)) {
      const { token } = this;
      if (token.column !== first.column) this.refuse('misaligned', token);
      if (token.type === 'dash') {
        this.refuse('misaligned', token);
        this.blockList(none, true);
      } else {
        members.push(this.blockEntry(token, this.properties(-1)));
      }
    }
    return this.close('map', false, members, properties, first.start, members.at(-1)?.end);
  }

  private blockEntry(first: Token, properties: Properties): Member {
    if (!first.leads) this.refuse('keyExpected', first);
    const { token } = this;
    const isExplicit = first.type === 'question';
    const key = isExplicit
      ? this.blockNode(first.column, false, this.take().end)
      : this.flowNode(properties, token.start);
    const isLevel = this.token.column === first.column;
    const hasColon = this.token.type === 'colon' && (isExplicit ? isLevel : this.isOnLineOf(key));
    if (!isExplicit && !(hasColon && this.isShortKey(first))) this.refuse('keyExpected', token);
    // What can be no key at all is passed over.
    if (!hasColon && this.token === first) this.take();
    const colon = hasColon ? this.take() : undefined;
    const name = this.startEntry(key);
    const value = colon ? this.blockNode(first.column, true, colon.end) : this.empty(none, key.end);
    return this.entry(name, first, key, colon, value, undefined);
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
    const members = this.open(properties);
    while (this.token.type === 'dash' && this.isDeeperThan(first.indent - (isLevel ? 1 : 0))) {
      const dash = this.take();
      if (!dash.leads || dash.column !== first.column) this.refuse('misaligned', dash);
      this.counter.countItem(this.depth);
      const value = this.blockNode(dash.column, false, dash.end);
      members.push(item(members.length, dash.start, value, undefined));
    }
    return this.close('list', false, members, properties, first.start, members.at(-1)?.end);
  }

  /** A scalar, an alias or brackets. */
  private flowNode(properties: Properties, emptyAt: number): TreeNode {
    switch (this.token.type) {
      case 'plain':
      case 'quoted':
      case 'block':
      case 'stray':
      case 'unclosed':
        return this.scalar(this.take(), properties);
      case 'alias':
        return this.alias(this.take(), properties);
      case 'open':
        return this.brackets(this.take(), properties);
      default:
        return this.empty(properties, emptyAt);
    }
  }

  private brackets(opener: Token, properties: Properties): CollectionNode {
    const isMap = this.text[opener.start] === '{';
    const members = this.open(properties);
    let comma: Token | undefined;
    while (this.isBetweenBrackets(opener)) {
      const { token } = this;
      const needsComma = members.length > 0 && comma === undefined;
      if (token.type === 'comma' || token.type === 'dash') {
        if (!needsComma || token.type === 'dash') this.refuse('brackets', token);
        comma = this.take();
      } else {
        if (needsComma) this.refuse('brackets', token);
        members.push(isMap ? this.flowEntry(comma) : this.flowItem(members.length, comma));
        comma = undefined;
      }
    }
    const isClosed = this.token.type === 'close' && this.token.brackets > opener.brackets;
    if (!isClosed || this.text[this.token.start] !== (isMap ? '}' : ']')) {
      this.refuse('brackets', this.token);
    }
    const end = isClosed ? this.take().end : (members.at(-1) ?? opener).end;
    return this.close(isMap ? 'map' : 'list', true, members, properties, opener.start, end);
  }

  private isBetweenBrackets(opener: Token): boolean {
    const { type, brackets } = this.token;
    return brackets > opener.brackets && type !== 'close' && this.isDeeperThan(-1);
  }

  private flowItem(index: number, comma: Token | undefined): Member {
    const first = this.token;
    const properties = this.properties(-1);
    this.counter.countItem(this.depth);
    if (!this.token.isKey && this.token.type !== 'colon' && first.type !== 'question') {
      return item(index, undefined, this.flowNode(properties, first.start), comma);
    }
    // `[a: 1]` holds a map without braces.
    this.entangled = true;
    const members = this.open(none);
    const pair = this.flowEntry(undefined, first, properties);
    members.push(pair);
    return item(
      index,
      undefined,
      this.close('map', true, members, none, pair.start, pair.end),
      comma,
    );
  }

  private flowEntry(comma: Token | undefined, first = this.token, taken = none): Member {
    const isExplicit = first.type === 'question';
    if (isExplicit) this.take();
    const key = this.flowNode(taken === none ? this.properties(-1) : taken, first.start);
    const hasColon = this.token.type === 'colon' && this.token.brackets > 0;
    if (hasColon && !isExplicit && !(this.isOnLineOf(key) && this.isShortKey(first))) {
      this.refuse('keyExpected', this.token);
    }
    const colon = hasColon ? this.take() : undefined;
    const name = this.startEntry(key);
    const value =
      colon && this.token.brackets > 0
        ? this.flowNode(this.properties(-1), colon.end)
        : this.empty(none, (colon ?? key).end);
    return this.entry(name, first, key, colon, value, comma);
  }

  /** Gives the key as kubectl reads it. */
  private startEntry(key: TreeNode): string {
    const content = resolved(key);
    let name = content?.kind === 'scalar' ? keyName(content.value, content.text) : undefined;
    if (name === undefined) {
      this.refuse(isCollection(content) ? 'collectionAsKey' : 'unfitKey', key);
      name = this.text.slice(key.start, key.end);
    }
    this.counter.countEntry(this.depth, name);
    return name;
  }

  private entry(
    step: string,
    first: Token,
    key: TreeNode,
    colon: Token | undefined,
    value: TreeNode,
    comma: Token | undefined,
  ): Member {
    const merges = step === '<<' && key.kind === 'scalar' && isMergeKey(key);
    if (merges || first.type === 'question') this.entangled = true;
    if (merges && mergeSources(value).some((source) => resolved(source)?.kind !== 'map')) {
      this.refuse('unfitMerge', key);
    }
    const { start } = first;
    const { end } = value;
    return { step, start, end, key, merges, indicator: colon?.start, comma: comma?.start, value };
  }

  private properties(indent: number): Properties {
    let found = none;
    while (
      (this.token.type === 'anchor' || this.token.type === 'tag') &&
      this.isDeeperThan(indent)
    ) {
      const token = this.take();
      if (token.type === 'tag' && !isTag(this.text.slice(token.start, token.end))) {
        this.refuse('noTag', token);
      }
      if (found.some(({ type }) => type === token.type)) this.refuse('surplusProperty', token);
      else found = [...found, token];
    }
    return found;
  }

  private spelling(properties: Properties, type: 'anchor' | 'tag'): string | undefined {
    const token = properties === none ? undefined : properties.find((one) => one.type === type);
    return token && this.text.slice(token.start + (type === 'anchor' ? 1 : 0), token.end);
  }

  private open(properties: Properties): Member[] {
    if (++this.depth > limits.nestingDepth) throw tooDeep();
    const anchor = this.spelling(properties, 'anchor');
    if (anchor !== undefined) this.anchors.set(anchor, undefined);
    return [];
  }

  private close(
    kind: CollectionNode['kind'],
    flow: boolean,
    members: readonly Member[],
    properties: Properties,
    start: number,
    end = start,
  ): CollectionNode {
    this.depth--;
    const outerStart = properties[0]?.start ?? start;
    const tag = this.spelling(properties, 'tag');
    const node = { kind, start, end, outerStart, tag, flow, members };
    const anchor = this.spelling(properties, 'anchor');
    // An anchor of the same name inside the node is the later one.
    if (anchor !== undefined) this.anchors.set(anchor, this.anchors.get(anchor) ?? node);
    return node;
  }

  private alias(token: Token, properties: Properties): TreeNode {
    const { start, end } = token;
    const name = this.text.slice(start + 1, end);
    const target = this.anchors.get(name);
    if (properties.length > 0) this.refuse('surplusProperty', token);
    if (target === undefined)
      this.refuse(this.anchors.has(name) ? 'endlessAlias' : 'noAnchor', token);
    this.entangled = true;
    return { kind: 'alias', start, end, outerStart: start, tag: undefined, target };
  }

  private scalar(token: Token, properties: Properties): ScalarNode {
    const { type, start, end } = token;
    const { text, json } = this.scanner;
    let style: ScalarNode['style'] = 'plain';
    if (type === 'block') style = 'block';
    else if (type === 'quoted' || type === 'unclosed')
      style = text[start] === '"' ? 'double' : 'single';
    if (type === 'block') this.entangled = true;
    if (type === 'stray' || type === 'unclosed') this.refuse('invalid', token);
    if (type === 'quoted' && !json) this.fault ??= faultInQuotes(text, token);
    return this.scalarNode(style, textOf(text, token, json), properties, start, end, token.isKey);
  }

  private empty(properties: Properties, emptyAt: number): ScalarNode {
    const at = properties.at(-1)?.end ?? emptyAt;
    return this.scalarNode('plain', '', properties, at, at, false);
  }

  private scalarNode(
    style: ScalarNode['style'],
    text: string,
    properties: Properties,
    start: number,
    end: number,
    isKey: boolean,
  ): ScalarNode {
    const outerStart = properties[0]?.start ?? start;
    const tag = this.spelling(properties, 'tag');
    const untagged = style === 'plain' ? plainValue(text) : text;
    const value = tag === undefined ? untagged : taggedValue(tag, text);
    if (value === undefined) this.refuse('unfitTag', { start: outerStart, end });
    if (typeof value === 'number' && !Number.isFinite(value) && !isKey) {
      this.refuse('notFinite', { start, end });
    }
    const kind = 'scalar';
    const node = { kind, start, end, outerStart, tag, style, text, value: value ?? null } as const;
    const anchor = this.spelling(properties, 'anchor');
    if (anchor !== undefined) this.anchors.set(anchor, node);
    return node;
  }
}

function item(step: number, dash: number | undefined, value: TreeNode, comma?: Token): Member {
  const start = dash ?? value.outerStart;
  const { end } = value;
  return {
    step,
    start,
    end,
    key: undefined,
    merges: false,
    indicator: dash,
    comma: comma?.start,
    value,
  };
}
