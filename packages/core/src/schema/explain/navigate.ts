import type { ObjectShape, Shape } from '@yurt-toolkit/schemas';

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
