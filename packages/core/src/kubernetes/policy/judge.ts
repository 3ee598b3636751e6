import type {
  ValidatingAdmissionPolicyBindingSpec,
  ValidatingAdmissionPolicySpec,
  Validation,
} from '@yurt-toolkit/schemas';
import { holdsVariable, isList, isObject, type Path } from '../../model/index.js';
import { mapValues } from '../../schema/index.js';
import { causesOf } from './causes.js';
import { Evaluator, type Outcome } from './cel/evaluate.js';
import { Unknown } from './cel/values.js';
import { matchOf } from './match.js';
import { type AdmissionRequest, inputsOf } from './request.js';

export interface BoundPolicy {
  readonly policy: ValidatingAdmissionPolicySpec;
  readonly binding: ValidatingAdmissionPolicyBindingSpec;
  /** The policy is evaluated once for each. It is `[null]` for one that takes none. */
  readonly params: readonly unknown[] | { readonly unknown: string };
}

export type Verdict = {
  /** Leads into the policy's `spec`. */
  readonly expression: Path;
} & (
  | { readonly is: 'violation'; readonly message: string; readonly path: Path }
  | { readonly is: 'unknown'; readonly reason: string }
);

/** What a ValidatingAdmissionPolicy says against a request, under one of its bindings. */
export function verdictsOn(request: AdmissionRequest, bound: BoundPolicy): Verdict[] {
  const { policy, binding, params } = bound;
  const matches = [policy.matchConstraints, binding.matchResources].map((match) =>
    matchOf(match, request),
  );
  if (!policy.matchConstraints?.resourceRules?.length || matches.includes('no')) return [];
  if ('unknown' in params) {
    return [{ is: 'unknown', reason: params.unknown, expression: ['paramKind'] }];
  }
  const inputs = inputsOf(request);
  const verdicts = params.flatMap((one) =>
    evaluatePolicy(policy, { ...inputs, params: withoutVariables(one) }),
  );
  if (!matches.includes('maybe')) return verdicts;
  const reason =
    'the policy would object, but it selects namespaces by labels and this Namespace is not in the input';
  return verdicts.map((one) =>
    one.is === 'unknown' ? one : { is: 'unknown', reason, expression: one.expression },
  );
}

function evaluatePolicy(
  policy: ValidatingAdmissionPolicySpec,
  inputs: ReturnType<typeof inputsOf>,
): Verdict[] {
  const { matchConditions = [], validations = [], failurePolicy } = policy;
  const variables = new Map(policy.variables?.map((one) => [one.name, one.expression ?? '']));
  const evaluator = new Evaluator(inputs, variables);
  const undecided = (outcome: Outcome, expression: Path): Verdict[] => {
    if (outcome.is === 'failure') {
      const message = failureMessage(outcome.reason);
      return failurePolicy === 'Ignore' ? [] : [{ is: 'violation', message, path: [], expression }];
    }
    const reason = outcome.is === 'unknown' ? outcome.reason : 'its result is not true or false';
    return [{ is: 'unknown', reason, expression }];
  };

  const conditions = matchConditions.map(({ expression = '' }) => evaluator.evaluate(expression));
  if (conditions.some((outcome) => gives(outcome, false))) return [];
  // One that we cannot evaluate may be false, which would outweigh one that fails.
  const open = conditions.filter((outcome) => !gives(outcome, true));
  const decisive = open.find(({ is }) => is !== 'failure') ?? open[0];
  if (decisive) return undecided(decisive, ['matchConditions', conditions.indexOf(decisive)]);

  return validations.flatMap((validation, index) => {
    const { expression: text = '' } = validation;
    const expression = ['validations', index];
    const outcome = evaluator.evaluate(text);
    if (gives(outcome, true)) return [];
    const isRefusal = outcome.is === 'failure' ? failurePolicy !== 'Ignore' : gives(outcome, false);
    if (!isRefusal) return undecided(outcome, expression);
    const paths = causesOf(inputs.object, evaluator.reads, (object) => {
      const other = new Evaluator({ ...inputs, object }, variables);
      return { passes: gives(other.evaluate(text), true), reads: other.reads };
    });
    const message =
      outcome.is === 'failure' ? failureMessage(outcome.reason) : messageOf(validation, evaluator);
    return paths.map((path) => ({ is: 'violation', message, path, expression }));
  });
}

function gives(outcome: Outcome, value: boolean): boolean {
  return outcome.is === 'value' && outcome.value === value;
}

function failureMessage(reason: string): string {
  return `its expression fails, which counts as a refusal (${reason})`;
}

/** As on a server, a `messageExpression` counts only if it gives one line of text. */
function messageOf(validation: Validation, evaluator: Evaluator): string {
  const { messageExpression, message, expression = '' } = validation;
  const outcome = messageExpression ? evaluator.evaluate(messageExpression) : undefined;
  const value = outcome?.is === 'value' ? outcome.value : undefined;
  const computed = typeof value === 'string' ? value.trim() : '';
  if (computed !== '' && !computed.includes('\n')) return computed;
  return message?.trim() || `failed expression: ${expression.trim()}`;
}

/** What Flux fills in is unknown, and so is a list that holds such a value. */
function withoutVariables(value: unknown): unknown {
  const unknown = new Unknown('a parameter that holds a variable');
  if (isList(value)) return value.some(holdsVariable) ? unknown : value.map(withoutVariables);
  if (!isObject(value)) return holdsVariable(value) ? unknown : value;
  return mapValues(value, withoutVariables);
}
