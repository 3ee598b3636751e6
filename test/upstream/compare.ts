import type { RatedFinding } from '@yurt-toolkit/core/engine';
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
  'invalid-patch-path',
  // It leaves a placeholder as text, and changes all pools at once whatever plan a set names.
  'unreplaced-placeholder',
  'placeholder-needs-embedded',
  'rollout-plan-ignored',
  // It stores the resource, and never acts on it.
  'no-controller',
  'overrider-never-binds',
  // These go wrong on real nodes.
  'invalid-manifest-name',
  'invalid-max-unavailable',
  'membership-label-in-pool',
]);

function isSilent({ rule, path }: RatedFinding, { isMisshapen }: Prediction): boolean {
  const isOfStaticPod = path[1] === 'template';
  const electsNobody = path[1] === 'leaderNodeLabelSelector';
  const installsNothing = path[1] === 'version';
  // The webhook writes an empty string there, before the server checks what the CRD requires.
  const isFilledIn = isMisshapen && rule === 'missing-field';
  return silentFaults.has(rule) || isOfStaticPod || electsNobody || installsNothing || isFilledIn;
}

/** Warnings that say beforehand that the manager does something else than `render` shows. */
const announcements: Partial<Record<RuleId, readonly Aspect[]>> = {
  'field-dropped-by-release': aspects,
  'lost-in-conversion': aspects,
  'change-not-applied': ['workloads', 'changes'],
  'patch-merged-by-release': ['workloads', 'changes'],
  'patch-without-value': ['workloads', 'changes'],
  'patch-of-reserved-field': ['workloads', 'changes'],
  'match-fields-ignored': ['workloads'],
  'pool-without-expressions': ['workloads'],
  'pool-exclusion-ignored': ['workloads', 'changes'],
  'daemon-not-confined': ['workloads'],
};

export interface Comparison {
  readonly differences: readonly Difference[];
  /** It agrees only because of an exception in this file. */
  readonly isExcused?: boolean;
}

export function compare(prediction: Prediction, facts: Facts): Comparison {
  const { findings, details } = prediction;
  const errors = findings.filter(({ severity }) => severity === 'error');
  const works = facts.verdict === 'runs';
  if (errors.length > 0) {
    const isExcused = works && errors.every((error) => isSilent(error, prediction));
    return { differences: works && !isExcused ? ['false error'] : [], isExcused };
  }
  // An edit is sent as a replacement. `apply` would keep the stored value, so this is only advice.
  if (
    facts.verdict === 'refused' &&
    findings.some(({ rule }) => rule === 'default-only-on-create')
  ) {
    return { differences: [], isExcused: true };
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
