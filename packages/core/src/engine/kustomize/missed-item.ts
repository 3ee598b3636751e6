import { type Finding, listAt, quote, type Related, suggest, textAt } from '../../model/index.js';
import type { PlacedObject } from '../analyse-document.js';
import { align } from './align.js';
import type { Origin } from './origin.js';

/**
 * A merge patch adds an item whose name the list lacks, and that item then misses its other fields.
 * The slip may as well be in the name of the item that the patch was meant for.
 */
export function missedItem(
  { layer }: Origin,
  { value }: PlacedObject,
  finding: Finding,
): Related[] {
  const { rule, path } = finding;
  const depth = path.findLastIndex((step) => typeof step === 'number');
  if (rule !== 'missing-field' || layer?.role !== 'merge' || depth === -1) return [];
  const list = path.slice(0, depth);
  const name = textAt(value, [...path.slice(0, depth + 1), 'name']);
  const untouched = new Map(
    listAt(value, list).flatMap((item, index) => {
      const [other, at] = [textAt(item, ['name']), [...list, index, 'name']];
      return other && align(layer, value, at)?.value !== other ? [[other, at] as const] : [];
    }),
  );
  if (name === undefined) return [];
  const [only] = untouched.size === 1 ? untouched.keys() : [];
  const meant = untouched.get(only ?? suggest(name, untouched.keys())?.word ?? '');
  const message = `The patch adds ${quote(name)} as a new item, because this one has another name.`;
  return meant ? [{ message, path: meant }] : [];
}
