// What OpenYurt's managers were seen to do, held against the toolkit with no manager at hand.
import { traitNames } from '@yurt-toolkit/schemas';
import { describe, expect, test } from 'vitest';
import { idOf, releaseOfTag } from './case.js';
import { ownCases } from './cases.js';
import { compare } from './compare.js';
import { predict } from './predict.js';
import { readRecording, recordedTags } from './recording.js';
import { traitCases, wrongTraits } from './traits/index.js';

const tags = recordedTags();
/** By default the releases share the work of one, each with other cases. */
const stride = process.env.YURT_TEST_WHOLE_REPLAY ? 1 : tags.length;

test('each trait has a case, and a real release was seen to show it', () => {
  const recorded = tags.map((tag) => readRecording(tag).traits);
  const isShown = (name: string) => name in traitCases && recorded.some((seen) => seen.get(name));
  expect(traitNames.filter((name) => !isShown(name))).toEqual([]);
});

describe.each(tags)('the recording of OpenYurt %s', (tag) => {
  const { traits, cases } = readRecording(tag);

  test('agrees with the table of traits', () => {
    expect(traits.size).toBeGreaterThan(0);
    expect(wrongTraits(tag, traits)).toEqual([]);
  });

  test('agrees with our verdicts, defaults, workloads, revisions and restarts', () => {
    // A new or changed input has no outcome until somebody runs the manager again.
    const known = ownCases(releaseOfTag(tag)).filter((each) => cases.has(idOf(each)));
    expect(known.length).toBeGreaterThanOrEqual(0.9 * cases.size);
    const sample = known.filter((_, at) => (at + tags.indexOf(tag)) % stride === 0);
    const differences = sample.flatMap((each) => {
      const found = compare(predict(each, tag), cases.get(idOf(each))!).differences;
      return found.map((difference) => `${difference}: ${each.name}`);
    });
    expect(differences).toEqual([]);
  });
});
