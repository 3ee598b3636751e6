import { hasField, type Shape, type Target } from '@yurt-toolkit/schemas';
import { isList, isObject, ownValue, type Path, setOwn } from '../../model/index.js';
import { mapItems, mapValues } from './copy.js';

/**
 * `known` with those fields of `written` put back that Kubernetes' types lack: in the target's
 * version, or without a target in every version.
 */
export function withUnknownFields(
  known: unknown,
  written: unknown,
  shape: Shape,
  target?: Target,
): unknown {
  if (known === written) return known;
  if (shape.type === 'array' && isList(known) && isList(written)) {
    return mapItems(known, (item, i) => withUnknownFields(item, written[i], shape.items, target));
  }
  if (shape.type !== 'object' || !isObject(known) || !isObject(written)) return known;
  const below = mapValues(known, (value, key) => {
    const child = fieldShape(shape, key, target);
    return child ? withUnknownFields(value, ownValue(written, key), child, target) : value;
  });
  const unknown = Object.entries(written).filter(
    ([key, value]) => (value ?? null) !== null && !fieldShape(shape, key, target),
  );
  if (unknown.length === 0 || shape.owner !== 'kubernetes') return below;
  const whole = { ...below };
  for (const [key, value] of unknown) setOwn(whole, key, value);
  return whole;
}

export function unknownFieldPaths(value: unknown, shape: Shape, target: Target): Path[] {
  const below = (step: string | number, child: unknown, of: Shape | undefined): Path[] =>
    of ? unknownFieldPaths(child, of, target).map((path) => [step, ...path]) : [[step]];
  if (shape.type === 'array' && isList(value)) {
    return value.flatMap((item, index) => below(index, item, shape.items));
  }
  if (shape.type !== 'object' || !isObject(value)) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    child === undefined ? [] : below(key, child, fieldShape(shape, key, target)),
  );
}

function fieldShape(shape: Shape, key: string, target: Target | undefined): Shape | undefined {
  const field = shape.type === 'object' ? shape.fields.get(key) : undefined;
  return field && (target === undefined || hasField(field, target)) ? field.shape : undefined;
}
