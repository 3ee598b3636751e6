import { hasField, type Shape, type Target } from '@yurt-toolkit/schemas';
import { isList, isObject } from '../../model/index.js';
import { mapItems, mapValues } from './copy.js';
import { startsGoDecoding, zeroValue } from './nulls.js';

/**
 * The value as a lenient server keeps it: without unknown fields and with nulls resolved. Nothing
 * is guessed or cured, and only what changes is copied.
 */
export function dropUnknownFields(value: unknown, shape: Shape, target: Target): unknown {
  return prune(value, shape, target, shape.type === 'object' && startsGoDecoding(shape, true));
}

function prune(value: unknown, shape: Shape, target: Target, decodedByGo: boolean): unknown {
  if (value === null && decodedByGo) return zeroValue(shape);
  if (shape.type === 'array' && isList(value)) {
    return mapItems(value, (item) => prune(item, shape.items, target, decodedByGo));
  }
  if (shape.type === 'map' && isObject(value)) {
    return mapValues(value, (item) => prune(item, shape.values, target, decodedByGo) ?? undefined);
  }
  if (shape.type !== 'object' || !isObject(value)) return value;
  const fieldsDecodedByGo = decodedByGo || startsGoDecoding(shape, false);
  return mapValues(value, (child, key) => {
    const field = shape.fields.get(key);
    if (field === undefined || child === null || !hasField(field, target)) return undefined;
    return prune(child, field.shape, target, fieldsDecodedByGo);
  });
}
