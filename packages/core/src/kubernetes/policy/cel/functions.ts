// The functions that Kubernetes adds to CEL, as far as policies on workloads use them.
import type { CelFunc, CelList, CelMap, CelValue } from '@bufbuild/cel';
import { nanosPerUnit, parseQuantity } from '../../quantity.js';
import { cel } from './library.js';
import { contentOf, optional, optionalAt } from './values.js';

export function kubernetesFunctions(): CelFunc[] {
  return [...cel().strings, ...optionals(), ...quantities(), ...regexes(), ...lists()];
}

/** What a message starts with if the API server's evaluation would fail in the same place. */
export const sharedFailure =
  /^(field not found|index \S+ out of bounds|the optional value is absent|not a quantity)/;

function optionals(): CelFunc[] {
  const { celFunc, celMethod, CelScalar, isCelError } = cel();
  const { BOOL, DYN } = CelScalar;
  return [
    celFunc('optional.of', [DYN], DYN, optional),
    celFunc('optional.none', [], DYN, () => optional(undefined)),
    celMethod('optionalAt', DYN, [DYN], DYN, function (key) {
      const value = optionalAt(this, key);
      if (isCelError(value)) throw value;
      return value;
    }),
    celMethod('hasValue', DYN, [], BOOL, function () {
      return contentOf(this).length > 0;
    }),
    celMethod('value', DYN, [], DYN, function () {
      const [value] = contentOf(this);
      if (value === undefined) throw new Error('the optional value is absent');
      return value;
    }),
  ];
}

function quantities(): CelFunc[] {
  const { celFunc, celMap, celMethod, CelScalar, isCelMap } = cel();
  const { BOOL, DYN, STRING } = CelScalar;
  const key = '@quantity';
  const quantity = (nanos: bigint): CelMap => celMap(new Map([[key, nanos]]));
  const nanosOf = (value: CelValue): bigint => {
    const nanos = isCelMap(value) ? value.get(key) : undefined;
    if (typeof nanos !== 'bigint') throw new Error('a value that is no quantity is used as one');
    return nanos;
  };
  const amountOf = (value: CelValue): bigint =>
    typeof value === 'bigint' ? value * nanosPerUnit : nanosOf(value);
  const unary = (name: string, of: (nanos: bigint) => CelValue): CelFunc =>
    celMethod(name, DYN, [], DYN, function () {
      return of(nanosOf(this));
    });
  const binary = (name: string, of: (left: bigint, right: CelValue) => CelValue): CelFunc =>
    celMethod(name, DYN, [DYN], DYN, function (other) {
      return of(nanosOf(this), other);
    });
  const signOf = (nanos: bigint): bigint => BigInt(Math.sign(Number(nanos)));
  return [
    celFunc('isQuantity', [STRING], BOOL, (text) => parseQuantity(text) !== undefined),
    celFunc('quantity', [STRING], DYN, (text) => {
      const parsed = parseQuantity(text);
      if (parsed === undefined) throw new Error('not a quantity');
      return quantity(parsed.nanos);
    }),
    celFunc('sign', [DYN], DYN, (value) => signOf(nanosOf(value))),
    unary('isInteger', (nanos) => nanos % nanosPerUnit === 0n),
    unary('asApproximateFloat', (nanos) => Number(nanos) / Number(nanosPerUnit)),
    unary('asInteger', (nanos) => {
      if (nanos % nanosPerUnit !== 0n) throw new Error('not a quantity that is a whole number');
      return nanos / nanosPerUnit;
    }),
    binary('isGreaterThan', (nanos, other) => nanos > nanosOf(other)),
    binary('isLessThan', (nanos, other) => nanos < nanosOf(other)),
    binary('compareTo', (nanos, other) => signOf(nanos - nanosOf(other))),
    binary('add', (nanos, other) => quantity(nanos + amountOf(other))),
    binary('sub', (nanos, other) => quantity(nanos - amountOf(other))),
  ];
}

function regexes(): CelFunc[] {
  const { celMethod, CelScalar, RE2JS } = cel();
  const { DYN, INT, STRING } = CelScalar;
  const findAll = (text: string, pattern: string, most: bigint): string[] => {
    const matcher = RE2JS.compile(pattern).matcher(text);
    const found: string[] = [];
    while ((most < 0n || found.length < most) && matcher.find()) found.push(matcher.group() ?? '');
    return found;
  };
  return [
    celMethod('find', STRING, [STRING], STRING, function (pattern) {
      return findAll(this, pattern, 1n)[0] ?? '';
    }),
    celMethod('findAll', STRING, [STRING], DYN, function (pattern) {
      return findAll(this, pattern, -1n);
    }),
    celMethod('findAll', STRING, [STRING, INT], DYN, function (pattern, most) {
      return findAll(this, pattern, most);
    }),
  ];
}

function lists(): CelFunc[] {
  const { celEnv, celFunc, celMethod, CelScalar, isCelError, isCelList, isCelMap, listType } =
    cel();
  const { BOOL, DYN, INT } = CelScalar;
  const LIST = listType(DYN);
  const { funcs } = celEnv();
  const apply = (operator: string, left: CelValue, right: CelValue): CelValue => {
    const result = funcs.find(`_${operator}_`)?.call(0, undefined, [left, right]);
    if (result === undefined || isCelError(result)) {
      throw new Error(`"${operator}" does not fit the items of a list`);
    }
    return result;
  };
  const holds = (operator: string, left: CelValue, right: CelValue): boolean =>
    apply(operator, left, right) === true;
  const method = (name: string, of: (items: CelValue[]) => CelValue | CelValue[]): CelFunc =>
    celMethod(name, LIST, [], DYN, function () {
      return of([...this]);
    });
  const extreme = (operator: string) => (items: CelValue[]) =>
    items.reduce((best, item) => (holds(operator, item, best) ? item : best));
  const isIn = (list: CelList) => (item: CelValue) =>
    [...list].some((other) => holds('==', item, other));
  const contains = (list: CelList, part: CelList): boolean => [...part].every(isIn(list));
  return [
    method('isSorted', (items) =>
      items.every((item, index) => !holds('<', item, items[index - 1] ?? item)),
    ),
    method('sum', (items) =>
      items.length === 0 ? 0n : items.reduce((sum, item) => apply('+', sum, item)),
    ),
    method('min', extreme('<')),
    method('max', extreme('>')),
    celMethod('indexOf', LIST, [DYN], INT, function (wanted) {
      return BigInt([...this].findIndex((item) => holds('==', item, wanted)));
    }),
    celMethod('lastIndexOf', LIST, [DYN], INT, function (wanted) {
      return BigInt([...this].findLastIndex((item) => holds('==', item, wanted)));
    }),
    celFunc('sets.contains', [LIST, LIST], BOOL, contains),
    celFunc('sets.equivalent', [LIST, LIST], BOOL, (a, b) => contains(a, b) && contains(b, a)),
    celFunc('sets.intersects', [LIST, LIST], BOOL, (a, b) => [...a].some(isIn(b))),
    // For the loops that have two variables.
    celFunc('keysOf', [DYN], DYN, (holder) => {
      if (isCelList(holder)) return Array.from(holder, (_, index) => BigInt(index));
      return isCelMap(holder) ? [...holder.keys()] : holder;
    }),
  ];
}
