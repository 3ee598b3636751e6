import {
  hasField,
  isRequired,
  type KindDefinition,
  type Resource,
  type Shape,
  type Target,
} from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { hostNetworkKey, nodeLabel } from '../model/keys.js';

/** Few, so that values meet each other, and among them those that the code gives a meaning. */
const words = ['a', 'b', '', 'In', nodeLabel, 'true', 'napa', '10%', '__proto__'];
const keys = fc.constantFrom('a', 'constructor', '__proto__', hostNetworkKey);
const deepestOptional = 9;

function valuesOf(shape: Shape, target: Target, depth: number): fc.Arbitrary<unknown> {
  switch (shape.type) {
    case 'object': {
      const fields = [...shape.fields].filter(([, field]) => hasField(field, target));
      const required = fields.filter(([, field]) => isRequired(field, target));
      const isWide = shape.owner === 'kubernetes' && fields.length > 10;
      const written = depth > deepestOptional || (isWide && depth > 4) ? required : fields;
      const model = written.map(([name, field]) => [
        name,
        valuesOf(field.shape, target, depth + 1),
      ]);
      const requiredKeys = required.map(([name]) => name);
      return fc.record(Object.fromEntries(model), { requiredKeys, noNullPrototype: true });
    }
    case 'array':
      return fc.array(valuesOf(shape.items, target, depth + 1), { maxLength: 3 });
    case 'map':
      return mapsOf(valuesOf(shape.values, target, depth + 1));
    case 'any':
      return mapsOf(fc.constantFrom(null, 1, 'a'));
    case 'string':
      if (shape.format === 'date-time') return fc.constant('2025-01-31T08:00:00Z');
      if (shape.pattern) return fc.constant('Ready');
      return fc.constantFrom(...(shape.enum ?? [...(shape.suggestions ?? []), ...words]));
    case 'boolean':
      return fc.boolean();
    case 'quantity':
      return fc.constantFrom(1, '100m');
    case 'int-or-string':
      return fc.constantFrom(0, 1, '10%', 'a');
    default:
      return fc.integer({ min: shape.minimum ?? -1, max: 3 });
  }
}

function mapsOf(values: fc.Arbitrary<unknown>) {
  return fc.array(fc.tuple(keys, values), { maxLength: 2 }).map(Object.fromEntries);
}

/** Well-formed resources of a kind and version, whose values need make no sense. */
export function arbitraryResources(
  { apiVersion, kind, shape }: KindDefinition,
  target: Target,
): fc.Arbitrary<Resource> {
  const annotations = mapsOf(fc.constantFrom('true', 'TRUE', 'false'));
  return fc.tuple(valuesOf(shape, target, 0), annotations).map(([body, written]) => {
    const metadata = Object.keys(written).length > 0 ? { annotations: written } : {};
    return { ...body, apiVersion, kind, metadata: { name: 'a', ...metadata } };
  });
}

/** Makes any later write to a value throw. */
export function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}
