import { isObject } from '../../../model/index.js';

/**
 * Tells whether a value was edited: 64-bit FNV-1a over its JSON with sorted keys, in hexadecimal.
 * Digests are stored on clusters, so this function must never change.
 */
export function digestOf(value: unknown): string {
  const text = value === undefined ? '' : JSON.stringify(value, withSortedKeys);
  let high = 0xcbf29ce4;
  let low = 0x84222325;
  for (let index = 0; index < text.length; index++) {
    low = (low ^ text.charCodeAt(index)) >>> 0;
    // The prime is 2^40 + 0x1b3. Multiplying by halves is several times faster than with BigInt.
    const product = low * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return [high, low].map((half) => half.toString(16).padStart(8, '0')).join('');
}

export function withSortedKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
