import type { ScalarShape, Shape } from '@yurt-toolkit/schemas';
import { holdsVariable, isList, isObject } from '../../model/index.js';

const decimal = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;
const booleans = new Map([
  ['true', true],
  ['yes', true],
  ['on', true],
  ['false', false],
  ['no', false],
  ['off', false],
]);

/** What a string would be without its quotes, if that is a number or a boolean. */
export function readUnquoted(text: string): number | boolean | undefined {
  return decimal.test(text) ? Number(text) : booleans.get(text.toLowerCase());
}

export function hasScalarType(value: unknown, { type }: ScalarShape): boolean {
  switch (type) {
    case 'string':
    case 'boolean':
    case 'number':
      return typeof value === type;
    case 'integer':
      return Number.isInteger(value);
    case 'int-or-string':
      return typeof value === 'string' || Number.isInteger(value);
    case 'quantity':
      return typeof value === 'string' || typeof value === 'number';
  }
}

/** Whether a value looks as if it was written for a shape, whatever its faults further down. */
export function resembles(value: unknown, shape: Shape): boolean {
  if (value === null) return true;
  switch (shape.type) {
    case 'any':
      return true;
    case 'array':
      return isList(value) && (value.length === 0 || resembles(value[0], shape.items));
    case 'map':
      return isObject(value) && Object.values(value).every((item) => resembles(item, shape.values));
    case 'object': {
      if (!isObject(value)) return false;
      const keys = Object.keys(value);
      return keys.filter((key) => shape.fields.has(key)).length * 2 >= keys.length;
    }
    case 'string':
      return typeof value !== 'object';
    default:
      if (hasScalarType(value, shape) || holdsVariable(value)) return true;
      return typeof value === 'string' && hasScalarType(readUnquoted(value), shape);
  }
}
