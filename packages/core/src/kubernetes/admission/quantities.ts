import { isObject, memoize } from '../../model/index.js';
import {
  divideUp,
  formatQuantity,
  nanosPerUnit,
  parseQuantity,
  roundUpToMillis,
} from '../quantity.js';

/**
 * Amounts in billionths, by resource. A resource whose amount cannot be told, as for a variable, is
 * present with the value `undefined`.
 */
export type Quantities = ReadonlyMap<string, bigint | undefined>;

export const noQuantities: Quantities = new Map();

/** Remembered, because the workloads of many pools share the template's maps. */
const readAmounts = memoize(
  (written: Record<string, unknown>): Quantities =>
    new Map(Object.entries(written).map(([name, amount]) => [name, amountOf(amount)])),
);

/** An amount that is malformed or negative cannot be told. */
export function quantitiesOf(written: unknown): Quantities {
  return isObject(written) ? readAmounts(written) : noQuantities;
}

function amountOf(written: unknown): bigint | undefined {
  if (typeof written !== 'string' && typeof written !== 'number') return undefined;
  const nanos = parseQuantity(written)?.nanos;
  return nanos === undefined || nanos < 0n ? undefined : roundUpToMillis(nanos);
}

/** Each resource's amount from `first` or, if that lacks it, from `second`. */
export function firstOf(first: Quantities, second: Quantities): Quantities {
  if (first.size === 0) return second;
  let both: Map<string, bigint | undefined> | undefined;
  for (const [name, amount] of second) {
    if (!first.has(name)) (both ??= new Map(first)).set(name, amount);
  }
  return both ?? first;
}

export function sumOf(left: Quantities, right: Quantities): Quantities {
  return combined(left, right, (one, other) => one + other);
}

export function largerOf(left: Quantities, right: Quantities): Quantities {
  return combined(left, right, (one, other) => (one > other ? one : other));
}

function combined(
  left: Quantities,
  right: Quantities,
  combine: (one: bigint, other: bigint) => bigint,
): Quantities {
  if (left.size === 0 || right.size === 0) return left.size === 0 ? right : left;
  const result = new Map(left);
  for (const [name, other] of right) {
    const one = left.has(name) ? left.get(name) : 0n;
    result.set(name, one === undefined || other === undefined ? undefined : combine(one, other));
  }
  return result;
}

/** Bytes in the shorter of their two spellings, and anything else as a plain number if it is whole. */
export function formatAmount(resource: string, nanos: bigint): string {
  const decimal = formatQuantity({ nanos, format: 'decimal' });
  if (!/memory$|storage$|hugepages-/.test(resource)) {
    return nanos % nanosPerUnit === 0n ? String(nanos / nanosPerUnit) : decimal;
  }
  const binary = formatQuantity({ nanos, format: 'binary' });
  return binary.length <= decimal.length + 1 ? binary : decimal;
}

/**
 * Spells amounts in the unit of a limit, so that they can be compared with it. Each is rounded up
 * to three decimals, so that one above the limit never reads as equal to it.
 */
export function inUnitOf(resource: string, limit: bigint): (nanos: bigint) => string {
  const suffix = formatAmount(resource, limit).replace(/^\d+/, '');
  const unit = parseQuantity(`1${suffix}`)?.nanos ?? nanosPerUnit;
  return (nanos) => `${Number(divideUp(nanos * 1000n, unit)) / 1000}${suffix}`;
}
