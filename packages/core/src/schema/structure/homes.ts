import { type Field, hasField, type ObjectShape } from '@yurt-toolkit/schemas';
import { type Path, valueAt } from '../../model/index.js';
import { resembles } from './fit.js';
import type { Walk } from './walk.js';

/** A place that has a field of some name. */
export interface Home {
  /** The path of the field there. */
  readonly path: Path;
  /** The levels to go up plus the levels to go down. */
  readonly distance: number;
}

interface Descendant {
  readonly steps: Path;
  readonly levels: number;
  readonly field: Field;
}

const deepestSearch = 3;
const furthestHome = 4;
const descendantsByShape = new WeakMap<ObjectShape, Map<string, Descendant[]>>();

/** The nearest places, above or below the current object, that would take this key and value. */
export function findHomes(
  key: string,
  value: unknown,
  walk: Walk,
  among: 'vacant' | 'all' = 'vacant',
): Home[] {
  const homes = walk.frames.toReversed().flatMap((frame, levelsUp) => {
    const base = walk.path.slice(0, frame.depth);
    return (descendantsOf(frame.shape).get(key) ?? [])
      .filter(({ field }) => hasField(field, walk.target) && resembles(value, field.shape))
      .filter(({ levels }) => levels === 0 || levelsUp + levels <= furthestHome)
      .filter(({ steps }) => among === 'all' || (valueAt(frame.value, steps) ?? null) === null)
      .map(({ steps, levels }) => {
        const isInUse = valueAt(frame.value, steps.slice(0, -1)) !== undefined;
        // Without the line "spec:", its fields fall under "metadata": one slip, however far.
        const lacksSpec = !isInUse && levelsUp === 1 && levels === 1 && steps[0] === 'spec';
        return { path: [...base, ...steps], distance: lacksSpec ? 1 : levelsUp + levels, isInUse };
      })
      .filter(({ distance, isInUse }) => {
        // A field such as "name" fits in many optional blocks: a far one must be in use.
        return distance <= 1 || isInUse;
      });
  });
  const nearest = Math.min(...homes.map((home) => home.distance));
  return homes.filter((home) => home.distance === nearest);
}

function descendantsOf(shape: ObjectShape): Map<string, Descendant[]> {
  let descendants = descendantsByShape.get(shape);
  if (descendants === undefined) {
    descendants = new Map();
    collect(shape, [], 0, descendants);
    descendantsByShape.set(shape, descendants);
  }
  return descendants;
}

function collect(
  shape: ObjectShape,
  above: Path,
  levels: number,
  descendants: Map<string, Descendant[]>,
): void {
  for (const [key, field] of shape.fields) {
    const steps = [...above, key];
    descendants.set(key, [...(descendants.get(key) ?? []), { steps, levels, field }]);
    if (levels === deepestSearch || key === 'status') continue;
    const child = field.shape;
    if (child.type === 'object') {
      collect(child, steps, levels + 1, descendants);
    } else if (child.type === 'array' && child.items.type === 'object') {
      collect(child.items, [...steps, 0], levels + 1, descendants);
    }
  }
}
