import type { ObjectShape, Shape } from '../../src/shape.js';

/** Every object shape that the roots lead to, each once. */
export function objectsUnder(roots: readonly Shape[]): ObjectShape[] {
  const found = new Set<ObjectShape>();

  function visit(shape: Shape): void {
    if (shape.type === 'array') visit(shape.items);
    if (shape.type === 'map') visit(shape.values);
    if (shape.type !== 'object' || found.has(shape)) return;
    found.add(shape);
    for (const field of shape.fields.values()) visit(field.shape);
  }

  roots.forEach(visit);
  return [...found];
}
