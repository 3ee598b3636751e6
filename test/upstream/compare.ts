import type { RatedFinding } from '@yurt-toolkit/core/engine';
import type { RuleId } from '@yurt-toolkit/core/model';
import { type Aspect, aspects, type Details, digestOf, type Facts } from './facts.js';
import type { Prediction } from './predict.js';

export type Difference = 'false error' | 'missed error' | 'false panic' | 'missed panic' | Aspect;

/** Errors that say that the manager passes over a field. All else must then be as we predict. */
const ofIgnoredParts = new Set<RuleId>([
  'unknown-field',
  'misplaced-field',
  'wrong-nesting',
  'field-of-other-kubernetes',
  'invalid-patch-path',
  'unreplaced-placeholder',
  'placeholder-needs-embedded',
  'rollout-plan-ignored',
  'overrider-never-binds',
]);

/** Errors whose effect needs a kubelet or a node agent, so that no trial here can judge them. */
const ofRealNodes = new Set<RuleId>([
  'invalid-manifest-name',
  'invalid-max-unavailable',
  'membership-label-in-pool',
]);

/** The error says that the manager stores the resource, and makes nothing of it. */
function saysNothingRuns({ rule, path }: RatedFinding): boolean {
  const isUnknownEdgex = path.join('.') === 'spec.version';
  return rule === 'no-controller' || isUnknownEdgex;
}

export interface Comparison {
  readonly differences: readonly Difference[];
  /** The manager raised no objection, and was seen to ignore just what our errors say it does. */
  readonly isIgnored?: boolean;
  readonly isUnjudged?: boolean;
}

export function compare(prediction: Prediction, facts: Facts): Comparison {
  const { findings } = prediction;
  const errors = findings.filter(({ severity }) => severity === 'error');
  const expectsPanic = findings.some(({ panics, severity }) => panics && severity !== 'error');
  // A panic that we foresee for another reason does not bear out an error.
  const works = facts.verdict === 'runs' || (facts.verdict === 'panics' && expectsPanic);
  if (errors.length > 0) return works ? compareErrors(errors, prediction, facts) : agreement;
  // This finding says that a replacement is refused, and an edit is sent as one.
  if (findings.some(({ rule }) => rule === 'default-only-on-create')) {
    return facts.verdict === 'refused' ? agreement : { differences: ['false error'] };
  }
  if (!works)
    return { differences: [facts.verdict === 'panics' ? 'missed panic' : 'missed error'] };
  if (expectsPanic && facts.verdict === 'runs') return { differences: ['false panic'] };
  return { differences: unequalAspects(prediction, facts) };
}

const agreement: Comparison = { differences: [] };

function compareErrors(errors: RatedFinding[], prediction: Prediction, facts: Facts): Comparison {
  if (errors.some(saysNothingRuns) && facts.workloads === undefined) {
    return { differences: [], isIgnored: true };
  }
  const judged = errors.filter(({ rule }) => !ofRealNodes.has(rule));
  if (judged.length === 0) return { differences: [], isUnjudged: true };
  if (!judged.every(({ rule }) => ofIgnoredParts.has(rule)))
    return { differences: ['false error'] };
  const differences = unequalAspects(prediction, facts);
  return { differences, isIgnored: differences.length === 0 };
}

function unequalAspects({ details, otherDetails }: Prediction, facts: Facts): Aspect[] {
  const unequalIn = (ours: Details): Aspect[] =>
    aspects.filter((each) => each in ours && digestOf(ours[each]) !== facts[each]);
  const unequal = unequalIn(details());
  const isEqual = unequal.length === 0 || otherDetails().some((each) => !unequalIn(each).length);
  return isEqual ? [] : unequal;
}
