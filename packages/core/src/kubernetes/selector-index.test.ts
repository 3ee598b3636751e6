import fc from 'fast-check';
import { expect, it } from 'vitest';
import { indexByLabels, indexBySelector } from './selector-index.js';
import { matchesSelector } from './selectors.js';

const word = fc.constantFrom('a', 'b', 'a=b', '');
const labels = fc.dictionary(word, word, { maxKeys: 3 });
const expression = fc.record({
  key: word,
  operator: fc.constantFrom('In', 'NotIn', 'Exists', 'DoesNotExist', 'in'),
  values: fc.array(word, { maxLength: 3 }),
});
const selector = fc.record(
  {
    matchLabels: fc.dictionary(word, word, { maxKeys: 1 }),
    matchExpressions: fc.array(expression, { maxLength: 2 }),
  },
  { requiredKeys: [] },
);

it('finds what trying each pair would find, in the same order', () => {
  const agrees = fc.property(fc.array(labels), fc.array(selector), (allLabels, selectors) => {
    const selected = indexByLabels(allLabels, (one) => one);
    const selecting = indexBySelector(selectors, (one) => one);
    expect(selectors.map(selected)).toEqual(
      selectors.map((each) => allLabels.filter((one) => matchesSelector(each, one))),
    );
    expect(allLabels.map(selecting)).toEqual(
      allLabels.map((each) => selectors.filter((one) => matchesSelector(one, each))),
    );
  });
  fc.assert(agrees, { seed: 1, numRuns: 200 });
});
