import type { PodAffinityTerm } from '@yurt-toolkit/schemas';
import { ownValue, quote } from '../../model/index.js';
import { checkLabelKey } from '../metadata.js';
import type { Field } from '../field.js';
import type { PodContext } from './context.js';

type Term = Pick<PodAffinityTerm, 'labelSelector' | 'matchLabelKeys' | 'mismatchLabelKeys'>;

export function checkLabelKeys(
  term: Term,
  fieldName: 'matchLabelKeys' | 'mismatchLabelKeys',
  field: Field,
): void {
  if (!term[fieldName]?.length) return;
  if (term.labelSelector === undefined) {
    const message = `${quote(fieldName)} only narrows a selector. Add "labelSelector", or remove it.`;
    field.at(fieldName).report('invalid-label-keys', message);
  }
  field.each(fieldName, term[fieldName], (key, item) => checkLabelKey(key, item));
}

/**
 * For each of `matchLabelKeys` that a pod has as a label, the server adds a test to the selector.
 * It then refuses a key that is tested twice.
 */
export function checkKeysMerge(term: Term, field: Field, { labels, additions }: PodContext): void {
  if (term.matchLabelKeys === undefined || term.labelSelector === undefined) return;
  const tests = countTests(term);
  field.each('matchLabelKeys', term.matchLabelKeys, (key, item) => {
    const isOnPod = ownValue(labels, key) !== undefined || additions.labelKeys.includes(key);
    const count = (tests.get(key) ?? 0) + (isOnPod && field.judgesPods ? 1 : 0);
    tests.set(key, count);
    if (count > 1) reportTestedTwice(key, item);
  });
}

/** Where the scheduler adds the tests, the selector may not mention the keys at all. */
export function checkKeysAreNew(term: Term, field: Field): void {
  if (term.matchLabelKeys === undefined) return;
  const tests = countTests(term);
  field.each('matchLabelKeys', term.matchLabelKeys, (key, item) => {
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

function reportTestedTwice(key: string, field: Field): void {
  const message = `The selector already tests the label ${quote(key)}. Remove it here or from "labelSelector".`;
  field.report('invalid-label-keys', message);
}
