import type { Quantity } from '@yurt-toolkit/schemas';
import { memoizeRecent } from '../model/index.js';

export interface ParsedQuantity {
  /** The amount in billionths, the finest unit that Kubernetes keeps. */
  readonly nanos: bigint;
  readonly format: 'decimal' | 'binary' | 'exponent';
}

export const nanosPerUnit = 1_000_000_000n;
const nanosPerMilli = 1_000_000n;

const grammar = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|[eE]([+-]?\d+)|([numkMGTPE]))?$/;
/** By powers of 1,000, starting at one billionth. */
const decimalSuffixes = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
/** By powers of 1,024. */
const binarySuffixes = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const largestBinary = (2n ** 63n - 1n) * nanosPerUnit;
/** Bounds the arithmetic on `1e999999999` or a million digits, far beyond any amount in use. */
const largestPower = 1000;

/** A fleet uses few amounts, each many times, and arithmetic on big integers is slow. */
const parseRecent = memoizeRecent(parseText);

/** Reads an amount such as `250m`, `1.5Gi` or `1e3`. Undefined if Kubernetes cannot. */
export function parseQuantity(quantity: Quantity): ParsedQuantity | undefined {
  return parseRecent(String(quantity));
}

function parseText(written: string): ParsedQuantity | undefined {
  // The server trims only the spaces that JSON writes unescaped, so no tab or line end.
  const padded = /^[\p{Zs}\u0085]*([!-~]+)[\p{Zs}\u0085]*$/u;
  const text = written.length > largestPower ? undefined : padded.exec(written)?.[1];
  const match = text === undefined ? null : grammar.exec(text);
  if (match === null) return undefined;
  const [, sign, whole = '', fraction = '', binary, exponent, decimal = ''] = match;

  // No digits at all are zero, but only where the server calculates in 64 bits.
  const needsDigits = binary === 'Pi' || binary === 'Ei' || Number(exponent) < -9;
  if (needsDigits && whole + fraction === '') return undefined;

  let size = BigInt(whole + fraction);
  if (binary !== undefined) size <<= BigInt(10 * binarySuffixes.indexOf(binary));
  const power = 3 * decimalSuffixes.indexOf(decimal) + Number(exponent ?? 0) - fraction.length;
  const scale = 10n ** BigInt(Math.min(Math.abs(power), largestPower));
  size = power >= 0 ? size * scale : divideUp(size, scale);
  if (binary !== undefined && size > largestBinary) size = largestBinary;

  const nanos = sign === '-' ? -size : size;
  if (binary !== undefined) return { nanos, format: 'binary' };
  return { nanos, format: exponent === undefined ? 'decimal' : 'exponent' };
}

/** One spelling for each amount and kind of unit: `1.5Gi` is `1536Mi`. A malformed one is left alone. */
export function canonicalQuantity(quantity: Quantity): string {
  const parsed = parseQuantity(quantity);
  return parsed === undefined ? String(quantity) : formatQuantity(parsed);
}

/** The spelling that Go writes back. It keeps one that looks canonical at a glance, such as `1E9`. */
export function encodedQuantity(quantity: Quantity): string {
  const text = String(quantity).trim();
  const isKept = parseQuantity(quantity) !== undefined && looksCanonical(text);
  return isKept ? text : canonicalQuantity(quantity);
}

function looksCanonical(text: string): boolean {
  const [, , padded = '', fraction = '', binary, exponent, decimal = ''] = grammar.exec(text) ?? [];
  const whole = padded.replace(/^0+/, '');
  if (whole === '') return false;
  if (binary !== undefined) {
    const fits = whole.length + 3 * binarySuffixes.indexOf(binary) <= 14;
    return fits && fraction === '' && Number(whole) % 8 !== 0;
  }
  const digits = whole + fraction;
  const power = 3 * decimalSuffixes.indexOf(decimal) + Number(exponent ?? 0) - fraction.length;
  return digits.length <= 18 && power >= 0 && power % 3 === 0 && !digits.endsWith('000');
}

export function formatQuantity({ nanos, format }: ParsedQuantity): string {
  if (nanos === 0n) return '0';
  if (format === 'binary' && nanos % (1024n * nanosPerUnit) === 0n) {
    const [amount, steps] = factorOut(nanos / nanosPerUnit, 1024n, binarySuffixes.length - 1);
    return `${amount}${binarySuffixes[steps] ?? ''}`;
  }
  if (format === 'exponent') {
    const [amount, steps] = factorOut(nanos, 1000n, Infinity);
    return steps === 3 ? `${amount}` : `${amount}e${3 * steps - 9}`;
  }
  const [amount, steps] = factorOut(nanos, 1000n, decimalSuffixes.length - 1);
  return `${amount}${decimalSuffixes[steps] ?? ''}`;
}

/** Requests and limits are rounded away from zero to thousandths before anything reads them. */
export function roundUpToMillis(nanos: bigint): bigint {
  return nanos < 0n ? -roundUpToMillis(-nanos) : divideUp(nanos, nanosPerMilli) * nanosPerMilli;
}

export function divideUp(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor - 1n) / divisor;
}

function factorOut(amount: bigint, base: bigint, mostSteps: number): [bigint, number] {
  let steps = 0;
  for (; steps < mostSteps && amount % base === 0n; steps++) amount /= base;
  return [amount, steps];
}
