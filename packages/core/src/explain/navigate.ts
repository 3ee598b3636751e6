import type { Field, ObjectShape, Shape } from '@yurt-toolkit/schemas';
import type { Path } from '../model/index.js';

export interface FieldLocation {
  /** The innermost field on the path, as `name` of `parent`. */
  readonly parent: ObjectShape;
  readonly name: string;
  readonly field: Field;
  /** The shape of the value at the path: the field's own, or that of one of its entries. */
  readonly shape: Shape;
}

/** Where a path in a document leads. An empty path, or one that leaves the schema, gives nothing. */
export function fieldAt(root: ObjectShape, path: Path): FieldLocation | undefined {
  let location: FieldLocation | undefined;
  for (const step of path) {
    location = stepFrom(location, location?.shape ?? root, step);
    if (location === undefined) return undefined;
  }
  return location;
}

function stepFrom(
  location: FieldLocation | undefined,
  shape: Shape,
  step: string | number,
): FieldLocation | undefined {
  if (typeof step === 'number') {
    return location && shape.type === 'array' ? { ...location, shape: shape.items } : undefined;
  }
  if (shape.type === 'map') return location && { ...location, shape: shape.values };
  if (shape.type !== 'object') return undefined;
  const field = shape.fields.get(step);
  return field && { parent: shape, name: step, field, shape: field.shape };
}

/** What a list or a map holds, at any depth; any other shape is its own element. */
export function elementOf(shape: Shape): Shape {
  if (shape.type === 'array') return elementOf(shape.items);
  return shape.type === 'map' ? elementOf(shape.values) : shape;
}

/** The fields that a dotted path can name next. As in kubectl, it passes through lists and maps. */
export function objectIn(shape: Shape): ObjectShape | undefined {
  const element = elementOf(shape);
  return element.type === 'object' ? element : undefined;
}

/** The shortest run of field names from `start` that ends in one of this name. */
export function nearestPathTo(name: string, start: ObjectShape): string[] | undefined {
  // A Map visits the entries that are added while it is being iterated.
  const paths = new Map<ObjectShape, string[]>([[start, []]]);
  for (const [shape, path] of paths) {
    if (shape.fields.has(name)) return [...path, name];
    for (const [step, field] of shape.fields) {
      const child = objectIn(field.shape);
      const isAuthored = step !== 'status' && step !== 'metadata' && !field.embeddedOnly;
      if (child && isAuthored && !paths.has(child)) paths.set(child, [...path, step]);
    }
  }
  return undefined;
}
