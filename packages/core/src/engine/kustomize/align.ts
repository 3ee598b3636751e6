// Finds a value of a built object in a layer, where the items of a list may stand in other places.
import { parsePointer } from '../../kubernetes/index.js';
import { deepEqual, isList, isObject, type Path, textAt, valueAt } from '../../model/index.js';
import type { Layer } from './model.js';
import { membersOf } from './values.js';

/** Where a layer has, or would have, the value at a path. */
export interface Alignment {
  readonly path: Path;
  /** Undefined if the layer has the map around it, but not the key. */
  readonly value: unknown;
}

export function align(layer: Layer, built: unknown, path: Path): Alignment | undefined {
  if (layer.role !== 'operation') return descend(layer.value, built, path, layer.path);
  const depth = pointerOf(layer).length;
  const value = valueAt(layer.value, ['value']);
  if (value === undefined || !pointsAt(layer, built, path.slice(0, depth))) return undefined;
  const start = valueAt(built, path.slice(0, depth));
  return descend(value, start, path.slice(depth), [...layer.path, 'value']);
}

export function pointerOf({ value }: Layer): readonly string[] {
  return parsePointer(textAt(value, ['path']) ?? '');
}

/** Whether an operation is aimed at `path`. Later operations may have moved an item that it added. */
export function pointsAt(layer: Layer, built: unknown, path: Path): boolean {
  const pointer = pointerOf(layer);
  const [last, parent] = [path.at(-1), path.slice(0, -1)];
  if (pointer.length !== path.length) return false;
  if (!parent.every((step, index) => String(step) === pointer[index])) return false;
  const list = valueAt(built, parent);
  if (!isList(list)) return last === pointer.at(-1);
  const aimed = pointer.at(-1) === '-' ? list.length - 1 : Number(pointer.at(-1));
  return last === (counterpart(valueAt(layer.value, ['value']), aimed, list) ?? aimed);
}

function descend(written: unknown, built: unknown, path: Path, start: Path): Alignment | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return { path: start, value: written };
  const builtChild = valueAt(built, [step]);
  if (typeof step === 'number') {
    if (!isList(written) || !isList(built)) return undefined;
    const inPlace = written.length === built.length ? step : undefined;
    const index = counterpart(builtChild, step, written) ?? inPlace;
    if (index === undefined) return undefined;
    return descend(written[index], builtChild, rest, [...start, index]);
  }
  if (!isObject(written)) return undefined;
  const child = valueAt(written, [step]);
  if (child === undefined) return { path: [...start, ...path], value: undefined };
  return descend(child, builtChild, rest, [...start, step]);
}

/** The index of the item of `list` that stands for `item`: `likely` itself, among equals. */
function counterpart(item: unknown, likely: number, list: readonly unknown[]): number | undefined {
  if (deepEqual(item, list[likely])) return likely;
  const name = textAt(item, ['name']);
  let best: number | undefined;
  let highest = 0;
  for (const [index, other] of list.entries()) {
    const otherName = textAt(other, ['name']);
    if (name !== undefined && otherName !== undefined && name !== otherName) continue;
    const score = likeness(item, other);
    if (score > highest || (score > 0 && score === highest && index === likely)) {
      best = index;
      highest = score;
    }
  }
  return best;
}

/** How many scalars two values have in common, at the same paths. */
export function likeness(left: unknown, right: unknown): number {
  if (typeof left !== 'object' || left === null) return Number(left === right);
  return membersOf(left).reduce(
    (sum, [step, member]) => sum + likeness(member, valueAt(right, [step])),
    0,
  );
}
