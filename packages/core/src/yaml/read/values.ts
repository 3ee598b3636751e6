import {
  type AliasEvent,
  type Event,
  EVENT_ID,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  limits,
  setOwn,
  type Span,
} from '../../model/index.js';
import { Refusal } from './faults/fault.js';
import { tooDeep, tooManyValues } from './limits.js';
import { isMergeKey, keyName, plainValue, taggedValue } from './scalars.js';

type NodeEvent = ScalarEvent | MappingEvent | SequenceEvent | AliasEvent;

const absent = -1;
const mergeKey = Symbol('<<');
/** Long strings count as several values, or a few aliases could stand for gigabytes. */
const charactersPerValue = 64;

/** Builds the first document's value from js-yaml's events, the way kubectl does. */
export class ValueBuilder {
  /** Whether some map may name a key twice. */
  repeatsKeys = false;
  private next = 1;
  private expandedValues = 0;
  /** An anchor's value is undefined until its node ends. */
  private anchors: Map<string, { value?: Json }> | undefined;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
  ) {}

  build(): Json {
    const root = this.take();
    return root === undefined ? null : this.value(root, 0);
  }

  /** The next node, or undefined at the end of a collection. */
  private take(): NodeEvent | undefined {
    const event = this.events[this.next++];
    return event?.type === EVENT_ID.POP || event?.type === EVENT_ID.DOCUMENT ? undefined : event;
  }

  private value(event: NodeEvent, depth: number): Json {
    if (event.type === EVENT_ID.ALIAS) return this.copy(this.anchored(event), depth);
    if (event.anchorStart === absent) return this.content(event, depth);
    const anchor: { value?: Json } = {};
    this.anchors ??= new Map();
    this.anchors.set(this.text.slice(event.anchorStart, event.anchorEnd), anchor);
    anchor.value = this.content(event, depth);
    return anchor.value;
  }

  private content(event: Exclude<NodeEvent, AliasEvent>, depth: number): Json {
    if (event.type === EVENT_ID.SCALAR) return this.scalar(event);
    if (depth >= limits.nestingDepth) throw tooDeep();
    if (event.type === EVENT_ID.MAPPING) return this.map(depth + 1);
    const list: Json[] = [];
    for (let item = this.take(); item; item = this.take()) list.push(this.value(item, depth + 1));
    return list;
  }

  private scalar(event: ScalarEvent): Json {
    const text = getScalarValue(this.text, event);
    const tag = this.tagOf(event);
    if (tag === undefined && event.style !== SCALAR_STYLE.PLAIN) return text;
    const value = tag === undefined ? plainValue(text) : taggedValue(tag, text);
    if (value === undefined) {
      const span = { start: event.tagStart, end: event.tagEnd };
      throw new Refusal('The value does not fit this tag. Correct it, or remove the tag.', span);
    }
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw new Refusal(
        'YAML reads this as infinity or not-a-number, which Kubernetes cannot store. Put it in quotes.',
        spanOf(event),
      );
    }
    return value;
  }

  private map(depth: number): JsonObject {
    const map: JsonObject = {};
    for (let keyEvent = this.take(); keyEvent; keyEvent = this.take()) {
      const key = this.key(keyEvent, depth);
      const valueEvent = this.take();
      if (valueEvent === undefined) break;
      const value = this.value(valueEvent, depth);
      if (key === mergeKey) {
        const sources = valueEvent.type === EVENT_ID.SEQUENCE && isList(value) ? value : [value];
        merge(map, sources, keyEvent);
      } else {
        if (Object.hasOwn(map, key)) this.repeatsKeys = true;
        setOwn(map, key, value);
      }
    }
    return map;
  }

  private key(event: NodeEvent, depth: number): string | typeof mergeKey {
    let text: string | undefined;
    if (event.type === EVENT_ID.SCALAR) {
      text = getScalarValue(this.text, event);
      const plain = event.style === SCALAR_STYLE.PLAIN;
      if (isMergeKey(text, plain, this.tagOf(event))) return mergeKey;
      if (event.tagStart === absent && event.anchorStart === absent) {
        return (plain ? keyName(plainValue(text), text) : text) ?? this.refuseKey(event);
      }
    }
    const value = this.value(event, depth);
    if (typeof value === 'object' && value !== null) {
      throw new Refusal(
        'A map or list stands where a key belongs. If this is text, put it in quotes.',
        spanOf(event),
      );
    }
    return keyName(value, text ?? String(value)) ?? this.refuseKey(event);
  }

  private refuseKey(event: NodeEvent): never {
    // A key that was left out has no position, so its value stands in.
    const written = spanOf(event).start === absent ? (this.take() ?? event) : event;
    throw new Refusal(
      'This key is empty, null or too large a number to become a JSON key. Put it in quotes.',
      spanOf(written),
    );
  }

  private tagOf(event: ScalarEvent): string | undefined {
    return event.tagStart === absent ? undefined : this.text.slice(event.tagStart, event.tagEnd);
  }

  private anchored(event: AliasEvent): Json {
    const anchor = this.anchors?.get(this.text.slice(event.anchorStart, event.anchorEnd));
    if (anchor?.value !== undefined) return anchor.value;
    throw new Refusal(
      anchor === undefined
        ? 'This alias names no anchor above it in the same document; anchors end at "---". Define the anchor first or, if the "*" is text, put the value in quotes.'
        : 'This alias is inside the value that it names, so it would never end. Write the value out.',
      spanOf(event),
    );
  }

  /** Aliases get copies, so that nothing downstream meets one object at two paths. */
  private copy(value: Json, depth: number): Json {
    this.expandedValues += typeof value === 'string' ? 1 + value.length / charactersPerValue : 1;
    const allowance = limits.expansionFactor * this.events.length + this.text.length;
    if (this.expandedValues > Math.min(allowance, limits.expandedValues)) throw tooManyValues();
    if (typeof value !== 'object' || value === null) return value;
    if (depth >= limits.nestingDepth) throw tooDeep();
    if (Array.isArray(value)) return value.map((item) => this.copy(item, depth + 1));
    const map: JsonObject = {};
    for (const [key, item] of Object.entries(value)) {
      this.expandedValues += key.length / charactersPerValue;
      setOwn(map, key, this.copy(item, depth + 1));
    }
    return map;
  }
}

/** Merged keys replace those written above `<<`, and the first of several sources wins. */
function merge(map: JsonObject, sources: readonly Json[], key: NodeEvent): void {
  for (const source of sources.toReversed()) {
    if (!isObject(source)) {
      throw new Refusal(
        '"<<" merges only maps. Give it a map, an alias of a map, or a list of these.',
        spanOf(key),
      );
    }
    for (const [name, value] of Object.entries(source)) setOwn(map, name, value);
  }
}

function spanOf(event: NodeEvent): Span {
  if (event.type === EVENT_ID.ALIAS) return { start: event.anchorStart - 1, end: event.anchorEnd };
  if (event.type === EVENT_ID.SCALAR) return { start: event.valueStart, end: event.valueEnd };
  return { start: event.start, end: event.start + 1 };
}
