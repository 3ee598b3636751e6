import type { RuleId } from '@yurt-toolkit/core/model';
import { type Aspect, aspects, digestOf, type Facts } from './facts.js';
import type { Prediction } from './predict.js';

export type Difference = 'false error' | 'missed error' | 'false panic' | 'missed panic' | Aspect;

/** Errors for what a manager ignores in silence, so that no trial sees it go wrong. */
const silentFaults = new Set<RuleId>([
  // It drops the field from a template.
  'unknown-field',
  'misplaced-field',
  'wrong-nesting',
  'field-of-other-kubernetes',
]);

/** Warnings that say beforehand that the manager does something else than `render` shows. */
const announcements: Partial<Record<RuleId, readonly Aspect[]>> = {
  'field-dropped-by-release': aspects,
  'lost-in-conversion': aspects,
  'patch-merged-by-release': ['workloads', 'changes'],
  'patch-of-reserved-field': ['workloads', 'changes'],
  'match-fields-ignored': ['workloads'],
  'pool-without-expressions': ['workloads'],
  'pool-exclusion-ignored': ['workloads', 'changes'],
  'daemon-not-confined': ['workloads'],
};

export interface Comparison {
  readonly differences: readonly Difference[];
  /** It agrees only because of one of the two lists above. */
  readonly isExcused?: boolean;
}

export function compare({ findings, details }: Prediction, facts: Facts): Comparison {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const works = facts.verdict === 'runs';
  if (errors.length > 0) {
    const isExcused = works && errors.every(({ rule }) => silentFaults.has(rule));
    return { differences: works && !isExcused ? ['false error'] : [], isExcused };
  }
  if (!works && facts.verdict !== 'panics') return { differences: ['missed error'] };
  if (works === findings.some(({ panics }) => panics)) {
    return { differences: [works ? 'false panic' : 'missed panic'] };
  }
  const ours = details();
  const unequal = aspects.filter((each) => each in ours && digestOf(ours[each]) !== facts[each]);
  const differences = unequal.filter(
    (aspect) => !findings.some(({ rule }) => announcements[rule]?.includes(aspect)),
  );
  return { differences, isExcused: differences.length === 0 && unequal.length > 0 };
}
