// Which text set a value of a built object.
import { formatPointer } from '../../kubernetes/index.js';
import {
  type Anchor,
  type Change,
  deepEqual,
  holdsVariable,
  type Path,
  type Place,
  type Repair,
  valueAt,
} from '../../model/index.js';
import { align, type Alignment, likeness, pointerOf, pointsAt } from './align.js';
import type { History, Layer } from './model.js';
import { transformerOf } from './transformers.js';

export interface Origin {
  readonly place: Place;
  readonly anchor?: Anchor | undefined;
  /** Absent where a field of a kustomization set the value. */
  readonly layer?: Layer;
}

export function originOf(
  history: History,
  built: unknown,
  path: Path,
  anchor?: Anchor,
): Origin | undefined {
  const value = valueAt(built, path);
  if (value === undefined) return originOfAbsence(history, built, path);

  let best: (Alignment & { layer: Layer; score: number }) | undefined;
  for (const layer of history.layers) {
    // A merge patch repeats these only to say which object it means.
    if (layer.role === 'merge' && isIdentity(path)) continue;
    const aligned = align(layer, built, path);
    if (aligned?.value === undefined) continue;
    const score = likeness(value, aligned.value);
    if (best === undefined || score >= best.score) best = { ...aligned, layer, score };
  }
  const isChanged = typeof value !== 'object' && !deepEqual(best?.value, value);
  const transformer = isChanged || !best ? transformerOf(history, path, value) : undefined;
  if (transformer) return { place: transformer, anchor };
  if (best === undefined) {
    return path.length > 0 ? originOf(history, built, path.slice(0, -1), 'key') : undefined;
  }
  const { layer } = best;
  const isPointed = anchor === 'key' && layer.role === 'operation' && best.path.length === 2;
  return isPointed ? atPointer(layer) : { place: placeIn(layer, best.path), anchor, layer };
}

function isIdentity(path: Path): boolean {
  return ['', 'apiVersion', 'kind', 'metadata.name', 'metadata.namespace'].includes(path.join('.'));
}

/** The patch that removed a value or, failing that, the text that should have had it. */
function originOfAbsence(history: History, built: unknown, path: Path): Origin | undefined {
  for (const layer of history.layers.toReversed()) {
    const removes = layer.role === 'operation' && valueAt(layer.value, ['op']) === 'remove';
    if (removes && pointsAt(layer, built, path)) return atPointer(layer);
    const aligned = align(layer, built, path);
    if (aligned?.value === null) return { place: placeIn(layer, aligned.path), layer };
  }
  return originOf(history, built, path.slice(0, -1), 'key');
}

function atPointer(layer: Layer): Origin {
  return { place: placeIn(layer, [...layer.path, 'path']), layer };
}

export function placeIn({ written }: Layer, path: Path): Place {
  return written.shownAt ?? { document: written.document, path };
}

/** A repair of the built object as one of a layer, if the layer holds all that it would change. */
export function repairIn(layer: Layer, built: unknown, repair: Repair): Repair | undefined {
  if (layer.written.shownAt) return undefined;
  const changes = repair.changes.map((change) => changeIn(layer, built, change));
  return changes.every((change) => change !== undefined) ? { ...repair, changes } : undefined;
}

function changeIn(layer: Layer, built: unknown, change: Change): Change | undefined {
  const aligned = align(layer, built, change.path);
  // What is wrong is then the variable's value, which is written elsewhere.
  if (aligned === undefined || holdsVariable(aligned.value)) return undefined;
  const present = valueAt(built, change.path);
  if (aligned.value === undefined && present !== undefined) return undefined;
  // A new name would bring the overlay's prefix into the base.
  if (isIdentity(change.path) && aligned.value !== present) return undefined;
  if (layer.role === 'operation' && aligned.path.length === 2) {
    if (change.action === 'remove') return undefined;
    if (change.action === 'rename') {
      const value = formatPointer(pointerOf(layer).with(-1, change.key));
      return { action: 'set', path: [...layer.path, 'path'], value };
    }
  }
  return { ...change, path: aligned.path };
}
