import type { Shape } from '@yurt-toolkit/schemas';
import { childShape, withValue } from '../../kubernetes/index.js';
import {
  type Finding,
  groupBy,
  holdsVariable,
  type Path,
  type Scalar,
  scalarsIn,
  valueAt,
} from '../../model/index.js';
import { variablesIn } from './find.js';

const mostClues = 8;
/** Messages quote users' values, and name Kubernetes' own, such as Always, in mid-sentence. */
const namedValue = /"(?:\w+: )?([^"]+)"|(?<=[a-z:,] )[A-Z]\w+/g;
/** Most variables are in these fields, which no rule compares with another. */
const freeText = /\b(env\/value|image|targetImage|args|command)$/;
const smallAndLarge = [0, 1, 65_535];

/** What a variable would have to equal, if a finding is that something has no match. */
function cluesTo({ path, message }: Finding, object: unknown): unknown[] {
  const written = scalarsIn(valueAt(object, path)).map(({ value }) => value);
  const named = Array.from(message.matchAll(namedValue), ([word, quoted]) => quoted ?? word);
  return [...new Set([...written.slice(0, mostClues), ...named.slice(0, mostClues)])];
}

/** Only values of the right type, since any other would hide findings behind its own. */
function valuesFor(shape: Shape | undefined, path: Path, clues: readonly unknown[]): unknown[] {
  const texts = clues.filter((clue) => typeof clue === 'string');
  // No fault of a pod shows without pods, but nobody writes a variable that is always 0.
  const numbers = [...clues.filter(Number.isInteger), ...smallAndLarge].filter(
    (number) => number !== 0 || path.at(-1) !== 'replicas',
  );
  switch (shape?.type) {
    case 'boolean':
      return [true, false];
    case 'integer':
    case 'number':
      return numbers;
    case 'int-or-string':
      return [...numbers, ...texts];
    case 'string':
      return [...(shape.enum ?? shape.suggestions ?? texts)];
    case 'any':
      return path.at(-1) === 'name' ? texts : [];
    case undefined:
      return texts;
    default:
      return [];
  }
}

function withEach<T>(object: T, scalars: readonly Scalar[], value: (scalar: Scalar) => unknown): T {
  return scalars.reduce((result, scalar) => withValue(result, scalar.path, value(scalar)), object);
}

function isLabel({ path }: Scalar): boolean {
  return path.at(-2) === 'labels' || path.at(-2) === 'matchLabels';
}

/** A selector needs all its labels to match at once. */
function withMatchingLabels<T>(object: T, labels: readonly Scalar[]): T {
  const known = new Map<unknown, unknown>();
  for (const { path, value } of scalarsIn(object).filter(isLabel)) {
    const isFirst = !known.has(path.at(-1));
    const isDemanded = path.at(-2) === 'matchLabels' && !path.includes('nodepoolSelector');
    if (isFirst || (isDemanded && !holdsVariable(value))) known.set(path.at(-1), value);
  }
  return withEach(object, labels, ({ path }) => known.get(path.at(-1)));
}

/**
 * Copies of an object whose variables have the values most likely to make a finding go away.
 * Variables in the same field of a list's items change together, which keeps the copies few.
 */
export function* guessesFor<T>(
  finding: Finding,
  object: T,
  shape: Shape | undefined,
): Generator<T> {
  const variables = variablesIn(object).filter(({ value }) => holdsVariable(value));
  const labels = variables.filter(isLabel);
  if (labels.length > 0) yield withMatchingLabels(object, labels);

  const byField = groupBy(variables, (variable) => {
    const holder = variable.path.slice(0, isLabel(variable) ? -1 : undefined);
    const field = holder.filter((step) => typeof step === 'string').join('/');
    return freeText.test(field) ? [] : [field];
  });
  const clues = cluesTo(finding, object);
  for (const alike of byField.values()) {
    const [{ path }] = alike;
    const values = valuesFor(path.reduce<Shape | undefined>(childShape, shape), path, clues);
    for (const value of values) yield withEach(object, alike, () => value);
  }
}
