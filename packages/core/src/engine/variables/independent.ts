import type { Shape } from '@yurt-toolkit/schemas';
import type { Scope } from '../../kinds/index.js';
import { type Finding, formatPath, startsWith } from '../../model/index.js';
import { catalogue } from '../catalogue.js';
import { certainScope } from './certain-scope.js';
import { isAboutVariable, variablesIn } from './find.js';
import { guessesFor } from './guesses.js';

export interface Judgement<T> {
  readonly object: T;
  /** Absent for a kind that is not OpenYurt's. */
  readonly shape: Shape | undefined;
  readonly scope: Scope;
  /** False if only other resources in the scope have variables. */
  readonly hasVariables: boolean;
  /** Runs the rules again. */
  readonly judge: (object: T, scope: Scope) => readonly Finding[];
}

/** Each guess runs the rules once, so an object with very many findings has few of them tried. */
const mostGuesses = 200;

/** Rules judge these as a whole, and blame the whole for any part. */
const wholes = /(selector|labels|matchExpressions\[\d+\]|patch|patches\[\d+\](\.\w+)?)$/i;

function keyOf({ rule, path }: Finding): string {
  return `${rule} ${formatPath(path)}`;
}

/**
 * The findings that hold whatever values the variables get. No rule knows of variables: a finding
 * is dropped if it is about one, or if the rules do not repeat it once the variables have other
 * values, or once the resources that have them are out of sight.
 */
export function independentFindings<T>(
  findings: readonly Finding[],
  { object, shape, scope, hasVariables, judge }: Judgement<T>,
): Finding[] {
  let kept = findings.filter((finding) => !hasVariables || !touchesVariable(finding, object));
  const keepRepeated = (other: T, otherScope: Scope): void => {
    const repeated = new Set(judge(other, otherScope).map(keyOf));
    kept = kept.filter((finding) => repeated.has(keyOf(finding)));
  };

  const certain = kept.length > 0 ? certainScope(scope, object) : undefined;
  if (certain) keepRepeated(object, certain);
  if (!hasVariables) return kept;

  let guesses = 0;
  // Advice is not worth further runs of the rules, which correct manifests would pay for.
  for (const finding of kept.filter((one) => !isAdvice(one))) {
    for (const guess of guessesFor(finding, object, shape)) {
      if (++guesses > mostGuesses) break;
      keepRepeated(guess, scope);
      if (!kept.includes(finding)) break;
    }
    if (guesses > mostGuesses) break;
  }
  return kept.map((finding) => withoutRepairOfVariable(finding, object));
}

function isAdvice({ rule, severity }: Finding): boolean {
  return (severity ?? catalogue[rule].severity) === 'info';
}

function touchesVariable(finding: Finding, object: unknown): boolean {
  if (isAboutVariable(finding, object)) return true;
  return (
    wholes.test(formatPath(finding.path)) &&
    variablesIn(object).some(({ path }) => startsWith(path, finding.path))
  );
}

function withoutRepairOfVariable(finding: Finding, object: unknown): Finding {
  const losesVariable = finding.repair?.changes.some(
    (change) =>
      (change.action === 'set' || change.action === 'remove') &&
      variablesIn(object).some(({ path }) => startsWith(path, change.path)),
  );
  return losesVariable ? { ...finding, repair: undefined } : finding;
}
