import type { CelEnv, CelError, CelInput, CelResult, CelValue } from '@bufbuild/cel';
import { holdsVariable, isList, limits, type Path } from '../../../model/index.js';
import { kubernetesFunctions, sharedFailure } from './functions.js';
import { cel } from './library.js';
import { meter, parseExpression } from './syntax.js';
import { celValueOf, mapWith, unknownError } from './values.js';

export type Outcome =
  | { readonly is: 'value'; readonly value: unknown }
  /** The API server's evaluation fails too. */
  | { readonly is: 'failure'; readonly reason: string }
  /** The API server may well come to a result. */
  | { readonly is: 'unknown'; readonly reason: string };

type Program = (bindings: Record<string, CelInput>) => CelResult;

const mostPrograms = 1000;
const programs = new Map<string, Program>();
let environment: CelEnv | undefined;
let stepsLeft = 0;

/** Evaluates the expressions of one policy on one request. */
export class Evaluator {
  /** The fields of `object` that the latest expression has asked for, in order. */
  reads: Path[] = [];
  private readonly bindings: Record<string, unknown>;
  private readonly known = new Map<unknown, CelResult>();

  constructor(
    inputs: Readonly<Record<string, unknown>> & { readonly object: unknown },
    private readonly variables: ReadonlyMap<unknown, string>,
  ) {
    const { object, ...others } = inputs;
    this.bindings = {
      ...Object.fromEntries(Object.entries(others).map(([name, one]) => [name, celValueOf(one)])),
      object: celValueOf(object, (path) => this.reads.push(path)),
      variables: mapWith(new Map(), (name) => this.variable(name)),
      authorizer: unknownError('"authorizer"'),
    };
  }

  evaluate(expression: string): Outcome {
    this.reads = [];
    // Variables are worked out anew, so that what they read counts for this expression.
    this.known.clear();
    stepsLeft = limits.policySteps;
    const result = this.run(expression);
    if (!cel().isCelError(result)) return { is: 'value', value: result };
    const reasons = reasonsOf(result);
    const ours = reasons.find((reason) => !sharedFailure.test(reason));
    return ours === undefined
      ? { is: 'failure', reason: result.message }
      : { is: 'unknown', reason: ours };
  }

  private run(expression: string): CelResult {
    return programOf(expression)(this.bindings as Record<string, CelInput>);
  }

  private variable(name: CelValue): CelResult {
    const known = this.known.get(name);
    if (known !== undefined) return known;
    const expression = this.variables.get(name);
    if (expression === undefined) return cel().celError('a variable is not defined');
    this.known.set(name, cel().celError('a variable depends on itself'));
    const value = this.run(expression);
    this.known.set(name, value);
    return value;
  }
}

/** `a || b` fails with the errors of both. */
function reasonsOf(error: CelError): string[] {
  const merged = isList(error.cause) ? error.cause.filter(cel().isCelError) : [];
  return [error.message, ...merged.flatMap(reasonsOf)];
}

function programOf(expression: string): Program {
  const known = programs.get(expression);
  if (known) return known;
  // In an editor, each key that is typed makes a new expression.
  if (programs.size >= mostPrograms) programs.clear();
  const program = compile(expression);
  programs.set(expression, program);
  return program;
}

function compile(expression: string): Program {
  const { celEnv, celError, celFunc, CelScalar, plan } = cel();
  if (holdsVariable(expression)) return () => celError('it holds a variable of Flux');
  const { DYN } = CelScalar;
  environment ??= celEnv({ funcs: [...kubernetesFunctions(), celFunc(meter, [DYN], DYN, step)] });
  try {
    return plan(environment, parseExpression(expression));
  } catch (error) {
    const failure = celError(error);
    return () => failure;
  }
}

function step(value: CelValue): CelValue {
  let size = cel().isCelList(value) ? value.size : 0;
  if (typeof value === 'string') size = value.length;
  if (--stepsLeft < 0 || size > limits.policySteps) {
    throw new Error(`it takes more than the limit of ${limits.policySteps} steps`);
  }
  return value;
}
