import type { Span } from '@yurt-toolkit/core/model';
import type { Shape } from '@yurt-toolkit/schemas';
import { CompletionItemKind } from 'vscode-languageserver';
import { isJsonPatch, isMap, shapeAt } from '../../manifest/shapes.js';
import { objectAt } from '../../manifest/written-object.js';
import type { FileContext } from '../context.js';
import { hasColon, type Word } from './cursor.js';
import { headerKeySuggestions, headerValues, namesOpenYurt } from './header.js';
import type { Insertion, Writer } from './insertion.js';
import { keySuggestions } from './keys.js';
import type { Described, KeySuggestion, Place, ValueSuggestion } from './suggestion.js';
import { commonPointers, pointerSteps } from './template.js';
import { valueSuggestions } from './values.js';

/** A suggestion with its text, before it is put in a client's terms. */
export interface Offer extends Insertion, Described {
  readonly label: string;
  readonly kind: CompletionItemKind;
  /** What it replaces, if that is not the word. */
  readonly span?: Span;
  /** Whether there is more to suggest straight after it. */
  readonly continues?: boolean;
}

/** `wasAsked` is false if a typed character opened the list: Enter must then still start a new line. */
export function offersAt(context: FileContext, writer: Writer, wasAsked: boolean): Offer[] {
  const { word, slot } = writer;
  const { settings } = context.manifest;
  // The path of a member stops at its map, which may be the object itself.
  const { object, path: inner } = objectAt(slot.tree, [...slot.path, ''], context.manifest);
  const path = inner.slice(0, -1);
  const [first] = path;
  if (slot.role === 'value' && path.length === 1 && (first === 'apiVersion' || first === 'kind')) {
    // Until the document names OpenYurt, what is typed may well be another tool's value.
    const typed = word.typed.toLowerCase();
    const fits = ({ value }: ValueSuggestion): boolean =>
      namesOpenYurt(object) || (wasAsked && String(value).toLowerCase().startsWith(typed));
    return headerValues(object, first, settings)
      .filter(fits)
      .map((value) => valueOffer(value, writer));
  }
  if (object.schema === undefined) {
    const keys = path.length === 0 && slot.role === 'member' ? headerKeySuggestions(object) : [];
    return keys.map((key) => ({ ...keyOffer(key, writer), continues: !hasColon(word) }));
  }

  const place = { context, object, target: object.schema.target, path };
  const shape = shapeAt(object, path);
  if (shape === undefined) return [];
  if (slot.role === 'member' && isMap(shape)) {
    return keySuggestions(place, shape).map((key) => ({
      ...keyOffer(key, writer),
      continues:
        !hasColon(word) && hasSuggestions({ ...place, path: [...path, key.key] }, key.shape),
    }));
  }
  if (slot.role === 'member' && (!slot.startsItem || hasColon(word))) return [];
  if (isMap(shape) || shape.type === 'array') {
    const isFree =
      slot.role === 'value' && !slot.inFlow && word.quote === '' && word.after.trim() === '';
    return wasAsked && isFree ? offersBelow(place, shape, writer) : [];
  }
  const isPointer = path.at(-1) === 'path' && isJsonPatch(shapeAt(object, path.slice(0, -1)));
  if (isPointer) return pointerOffers(place, word, writer);
  return valueSuggestions(place, shape).map((value) => valueOffer(value, writer));
}

function hasSuggestions(place: Place, shape: Shape): boolean {
  if (shape.type === 'array')
    return hasSuggestions({ ...place, path: [...place.path, 0] }, shape.items);
  if (shape.type === 'map') return keySuggestions(place, shape).length > 0;
  return shape.type === 'object' || valueSuggestions(place, shape).length > 0;
}

export function keyOffer({ key, shape, ...described }: KeySuggestion, writer: Writer): Offer {
  return { label: key, kind: CompletionItemKind.Property, ...described, ...writer.key(key, shape) };
}

export function valueOffer({ value, ...described }: ValueSuggestion, writer: Writer): Offer {
  const kind = CompletionItemKind.Value;
  return { label: String(value), kind, ...described, ...writer.value(value) };
}

/** After `key: ` where a map or a list belongs, its first key or item goes on the next line. */
function offersBelow(place: Place, holder: Shape, writer: Writer): Offer[] {
  const { word } = writer;
  const shape = holder.type === 'array' ? holder.items : holder;
  const inner = holder.type === 'array' ? { ...place, path: [...place.path, 0] } : place;
  const spaces = word.before.length - word.before.trimEnd().length;
  const span = { start: word.start - spaces, end: word.end };
  if (isMap(shape)) {
    return keySuggestions(inner, shape).map((key) => ({
      ...keyOffer(key, writer),
      ...writer.below(holder, key.key, key.shape),
      span,
    }));
  }
  return valueSuggestions(inner, shape).map((value) => ({
    ...valueOffer(value, writer),
    ...writer.below(holder, value.value),
    span,
  }));
}

/** A pointer is completed one step at a time. */
function pointerOffers(place: Place, word: Word, writer: Writer): Offer[] {
  const slash = word.typed.lastIndexOf('/');
  if (slash === -1) return commonPointers(place).map((pointer) => valueOffer(pointer, writer));
  const start = word.start + slash + 1;
  const untyped = word.text.slice(word.typed.length);
  const span = { start, end: word.start + word.typed.length + untyped.search(/\/|$/) };
  return pointerSteps(place, word.typed.slice(0, slash)).map(({ value, ...described }) => {
    const text = String(value);
    return { label: text, kind: CompletionItemKind.Field, ...described, text, span };
  });
}
