import type { PodAffinityTerm } from '@yurt-toolkit/schemas';
import { ownValue, quote } from '../../model/index.js';
import { checkLabelKey } from '../metadata.js';
import type { Site } from '../site.js';
import type { PodContext } from './context.js';

type Term = Pick<PodAffinityTerm, 'labelSelector' | 'matchLabelKeys' | 'mismatchLabelKeys'>;

export function checkLabelKeys(
  term: Term,
  field: 'matchLabelKeys' | 'mismatchLabelKeys',
  site: Site,
): void {
  if (!term[field]?.length) return;
  if (term.labelSelector === undefined) {
    const message = `${quote(field)} only narrows a selector. Add "labelSelector", or remove it.`;
    site.at(field).report('invalid-label-keys', message);
  }
  site.each(field, term[field], (key, item) => checkLabelKey(key, item));
}

/**
 * For each of `matchLabelKeys` that a pod has as a label, the server adds a test to the selector.
 * It then refuses a key that is tested twice.
 */
export function checkKeysMerge(term: Term, site: Site, { labels, additions }: PodContext): void {
  if (term.matchLabelKeys === undefined || term.labelSelector === undefined) return;
  const tests = countTests(term);
  site.each('matchLabelKeys', term.matchLabelKeys, (key, item) => {
    const isOnPod = ownValue(labels, key) !== undefined || additions.labelKeys.includes(key);
    const count = (tests.get(key) ?? 0) + (isOnPod && site.judgesPods ? 1 : 0);
    tests.set(key, count);
    if (count > 1) reportTestedTwice(key, item);
  });
}

/** Where the scheduler adds the tests, the selector may not mention the keys at all. */
export function checkKeysAreNew(term: Term, site: Site): void {
  if (term.matchLabelKeys === undefined) return;
  const tests = countTests(term);
  site.each('matchLabelKeys', term.matchLabelKeys, (key, item) => {
    if (tests.has(key)) reportTestedTwice(key, item);
  });
}

function countTests({ labelSelector }: Term): Map<string, number> {
  const tests = new Map(Object.keys(labelSelector?.matchLabels ?? {}).map((key) => [key, 1]));
  for (const { key = '' } of labelSelector?.matchExpressions ?? []) {
    tests.set(key, (tests.get(key) ?? 0) + 1);
  }
  return tests;
}

function reportTestedTwice(key: string, site: Site): void {
  const message = `The selector already tests the label ${quote(key)}. Remove it here or from "labelSelector".`;
  site.report('invalid-label-keys', message);
}
