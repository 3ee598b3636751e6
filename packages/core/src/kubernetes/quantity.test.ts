import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { canonicalQuantity, encodedQuantity, parseQuantity } from './quantity.js';

describe('quantities', () => {
  it.each([
    ['1.5Gi', '1536Mi'],
    ['1024Mi', '1Gi'],
    ['0.5Ki', '512'],
    ['1.1Ki', '1126400m'],
    ['1000m', '1'],
    [0.5, '500m'],
    [1000, '1k'],
    ['12e4', '120e3'],
    ['1E', '1E'],
    ['0.0000000001', '1n'],
    ['-0', '0'],
    ['\u00a01Gi ', '1Gi'],
    ['9Ei', '9223372036854775807'],
  ])('%s is stored as %s', (written, stored) => {
    expect(canonicalQuantity(written)).toBe(stored);
  });

  it.each(['', '1K', '512mb', '1 Gi', '1e', '1.2.3', '0x10', '1Gi\n', 'Pi', '1\ufeff', ' '])(
    '%j is malformed',
    (text) => {
      expect(parseQuantity(text)).toBeUndefined();
      expect(canonicalQuantity(text)).toBe(text);
    },
  );

  it.each([
    ['1E9', '1E9'],
    ['+1Gi', '+1Gi'],
    ['1.250', '1.250'],
    ['1.25', '1250m'],
    ['0.125', '125m'],
    ['1000m', '1'],
    ['+8Gi', '8Gi'],
    ['+1Pi', '1Pi'],
    ['1E10', '10e9'],
  ])('%s is written back by Go as %s', (written, encoded) => {
    expect(encodedQuantity(written)).toBe(encoded);
  });

  it('reads a huge exponent without computing it', () => {
    expect(parseQuantity('1e999999999999')!.nanos).toBeGreaterThan(parseQuantity('1E')!.nanos);
    expect(parseQuantity('1e-999999999999')!.nanos).toBe(1n);
  });

  it('keeps the amount when it changes the spelling', () => {
    const suffix = fc.constantFrom('', 'n', 'm', 'k', 'G', 'Ki', 'Gi', 'e2', 'e-4');
    const property = fc.property(fc.integer(), fc.nat(9999), suffix, (whole, fraction, unit) => {
      const text = `${whole}.${fraction}${unit}`;
      expect(parseQuantity(canonicalQuantity(text))!.nanos).toBe(parseQuantity(text)!.nanos);
    });
    fc.assert(property, { seed: 1 });
  });
});
