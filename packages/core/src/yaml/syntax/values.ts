import { isObject, type Json, type JsonObject, limits, setOwn } from '../../model/index.js';
import { tooDeep, tooManyAliased } from './limits.js';
import { type CollectionNode, mergeSources, type TreeNode } from './nodes.js';
import { parse, type ParsedText } from './parser.js';

/** Long strings count as several values, or a few aliases could stand for gigabytes. */
const charactersPerValue = 64;

/** Undefined if kubectl would refuse the text. Throws `LimitError`. */
export function readValue(text: string): Json | undefined {
  const parsed = parse(text);
  return parsed.fault ? undefined : valuesOf(parsed).value;
}

/** Throws `LimitError` if aliases stand for too much. */
export function valuesOf({ root, valueCount, text }: ParsedText): {
  value: Json;
  repeatsKeys: boolean;
} {
  const allowance = limits.expansionFactor * valueCount + text.length;
  const builder = new ValueBuilder(Math.min(allowance, limits.expandedValues));
  return { value: builder.value(root, 0, false), repeatsKeys: builder.repeatsKeys };
}

/** Expands aliases without limit: only for documents that have been read. */
export function valueOf(node: TreeNode): Json {
  return new ValueBuilder(Infinity).value(node, 0, false);
}

class ValueBuilder {
  /** Whether some map may name a key twice. */
  repeatsKeys = false;

  constructor(private allowance: number) {}

  /** Aliases get copies, so that nothing downstream meets one object at two paths. */
  value(node: TreeNode, depth: number, isCopy: boolean): Json {
    if (node.kind === 'alias') return node.target ? this.value(node.target, depth, true) : null;
    if (isCopy) this.spend(node.kind === 'scalar' ? node.text : '');
    if (node.kind === 'scalar') return node.value;
    if (depth >= limits.nestingDepth) throw tooDeep();
    if (node.kind === 'map') return this.map(node, depth + 1, isCopy);
    return node.members.map((item) => this.value(item.value, depth + 1, isCopy));
  }

  private map({ members }: CollectionNode, depth: number, isCopy: boolean): JsonObject {
    const map: JsonObject = {};
    for (const { step, merges, value } of members) {
      const key = step as string;
      if (isCopy) this.allowance -= key.length / charactersPerValue;
      if (merges) {
        for (const source of mergeSources(value)) merge(map, this.value(source, depth, isCopy));
        this.repeatsKeys = true;
      } else {
        setOwn(map, key, this.value(value, depth, isCopy));
      }
    }
    if (members.length > 1 && Object.keys(map).length < members.length) this.repeatsKeys = true;
    return map;
  }

  private spend(text: string): void {
    this.allowance -= 1 + text.length / charactersPerValue;
    if (this.allowance < 0) throw tooManyAliased();
  }
}

/** Merged keys replace those written above `<<`. */
function merge(map: JsonObject, source: Json): void {
  if (!isObject(source)) return;
  for (const [key, value] of Object.entries(source)) setOwn(map, key, value);
}
