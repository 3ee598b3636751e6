import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { manifests } from './testing/manifests.js';
import { type Mistake, mistakesIn, type Outcome, outcomeOf } from './testing/mistakes.js';

const seed = 2;
const timeout = 120_000;

function shareRepaired(outcomes: Outcome[]): number {
  const noticeable = outcomes.filter((outcome) => outcome !== 'still valid');
  return noticeable.filter((outcome) => outcome === 'repaired').length / noticeable.length;
}

describe.each(Object.entries(manifests))('slips in %s', { timeout }, (_, manifest) => {
  const anyMistake = fc.noBias(fc.constantFrom(...mistakesIn(manifest)));

  function expectRepairs(samples: Mistake[][], share: number) {
    const outcomes = samples.map((mistakes) => outcomeOf(manifest, mistakes));
    expect(samples.filter((_, index) => outcomes[index] === 'wrong fix')).toEqual([]);
    expect(shareRepaired(outcomes)).toBeGreaterThan(share);
  }

  test('one gives one finding on its line, whose fix restores the value', () => {
    expectRepairs(fc.sample(fc.tuple(anyMistake), { seed, numRuns: 150 }), 0.97);
  });

  test('two that are apart give one each', () => {
    const apart = fc
      .tuple(anyMistake, anyMistake)
      .filter(([earlier, later]) => later.first - earlier.last > 4)
      .filter((pair) => pair.every((mistake) => outcomeOf(manifest, [mistake]) === 'repaired'));
    expectRepairs(fc.sample(apart, { seed, numRuns: 30 }), 0.85);
  });
});
