import { limits, type Span, type TextFinding } from '../../model/index.js';
import { fault, refusals } from './fault.js';
import { tooDeep, ValueCounter } from './limits.js';
import {
  type CollectionNode,
  isCollection,
  type Member,
  mergeSources,
  resolved,
  type ScalarNode,
  type TreeNode,
} from './nodes.js';
import { isMergeKey, keyName, plainValue, taggedValue } from './scalars.js';
import type { Scanner } from './scanner.js';
import type { Token } from './tokens.js';
import { faultInQuotes, textOf } from './strings.js';

/** A node's anchor and tag. */
export type Properties = readonly Token[];

export const none: Properties = [];

/** Makes the nodes that the parser finds, with the meaning that kubectl gives them. */
export class NodeBuilder {
  entangled = false;
  fault: TextFinding | undefined;
  /** How many maps and lists are open. */
  depth = 0;
  readonly counter = new ValueCounter();
  private readonly text: string;
  /** An anchor's node is undefined until it ends. */
  private readonly anchors = new Map<string, ScalarNode | CollectionNode | undefined>();

  constructor(private readonly scanner: Scanner) {
    this.text = scanner.text;
  }

  refuse(reason: keyof typeof refusals, span: Span): void {
    this.fault ??= fault(refusals[reason], span);
  }

  startItem(): void {
    this.counter.countItem(this.depth);
  }

  /** Gives the key as kubectl reads it. */
  startEntry(key: TreeNode): string {
    const content = resolved(key);
    let name = content?.kind === 'scalar' ? keyName(content.value, content.text) : undefined;
    if (name === undefined) {
      this.refuse(isCollection(content) ? 'collectionAsKey' : 'unfitKey', key);
      name = this.text.slice(key.start, key.end);
    }
    this.counter.countEntry(this.depth, name);
    return name;
  }

  entry(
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

  private spelling(properties: Properties, type: 'anchor' | 'tag'): string | undefined {
    const token = properties.find((one) => one.type === type);
    return token && this.text.slice(token.start + (type === 'anchor' ? 1 : 0), token.end);
  }

  /** Starts a map or list, and gives the array for its members. */
  open(properties: Properties): Member[] {
    if (++this.depth > limits.nestingDepth) throw tooDeep();
    const anchor = properties === none ? undefined : this.spelling(properties, 'anchor');
    if (anchor !== undefined) this.anchors.set(anchor, undefined);
    return [];
  }

  close(
    kind: CollectionNode['kind'],
    flow: boolean,
    members: readonly Member[],
    properties: Properties,
    start: number,
    end = start,
  ): CollectionNode {
    this.depth--;
    if (properties === none) {
      return { kind, start, end, outerStart: start, tag: undefined, flow, members };
    }
    const outerStart = properties[0]?.start ?? start;
    const tag = this.spelling(properties, 'tag');
    const node = { kind, start, end, outerStart, tag, flow, members };
    const anchor = this.spelling(properties, 'anchor');
    // An anchor of the same name inside the node is the later one.
    if (anchor !== undefined) this.anchors.set(anchor, this.anchors.get(anchor) ?? node);
    return node;
  }

  alias(token: Token, properties: Properties): TreeNode {
    const { start, end } = token;
    const name = this.text.slice(start + 1, end);
    const target = this.anchors.get(name);
    if (properties.length > 0) this.refuse('surplusProperty', token);
    if (target === undefined)
      this.refuse(this.anchors.has(name) ? 'endlessAlias' : 'noAnchor', token);
    this.entangled = true;
    return { kind: 'alias', start, end, outerStart: start, tag: undefined, target };
  }

  scalar(token: Token, properties: Properties): ScalarNode {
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

  empty(properties: Properties, emptyAt: number): ScalarNode {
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
    const value = style === 'plain' ? plainValue(text) : text;
    const kind = 'scalar';
    const bare = {
      kind,
      start,
      end,
      outerStart: start,
      tag: undefined,
      style,
      text,
      value,
    } as const;
    const node = properties === none ? bare : this.withProperties(bare, properties);
    if (typeof node.value === 'number' && !Number.isFinite(node.value) && !isKey) {
      this.refuse('notFinite', node);
    }
    return node;
  }

  private withProperties(bare: ScalarNode, properties: Properties): ScalarNode {
    const { kind, start, end, style, text } = bare;
    const outerStart = properties[0]?.start ?? start;
    const tag = this.spelling(properties, 'tag');
    const value = tag === undefined ? bare.value : taggedValue(tag, text);
    if (value === undefined) this.refuse('unfitTag', { start: outerStart, end });
    const node = { kind, start, end, outerStart, tag, style, text, value: value ?? null };
    const anchor = this.spelling(properties, 'anchor');
    if (anchor !== undefined) this.anchors.set(anchor, node);
    return node;
  }
}

export function item(
  step: number,
  dash: number | undefined,
  value: TreeNode,
  comma?: Token,
): Member {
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
