import type { Shape } from '@yurt-toolkit/schemas';
import { isList, isObject, type Path, valueAt } from '../../model/index.js';
import { mapValues } from '../../schema/index.js';
import { fieldOf, hasStrategy, identityOf, isDirective, patchDirective } from './directives.js';
import { childShape } from './steps.js';

interface Merge {
  readonly original: unknown;
  readonly patch: unknown;
  readonly merged: unknown;
  readonly shape: Shape;
}

/** Where the value at `path` of a strategic merge's result was in the patch or the original. */
export function mergedFrom(merge: Merge, path: Path): { inPatch: boolean; path: Path } {
  let { original, patch, merged } = merge;
  let shape: Shape | undefined = merge.shape;
  const inOriginal: (string | number)[] = [];
  const inPatch: (string | number)[] = [];
  let mergeKey: string | undefined;
  for (const [depth, step] of path.entries()) {
    merged = valueAt(merged, [step]);
    const originalStep = stepIn(original, step, merged, mergeKey);
    const patchStep = stepIn(patch, step, merged, mergeKey);
    const wasReplaced = replaces(patch);
    original = wasReplaced ? undefined : valueAt(original, [originalStep]);
    patch = valueAt(patch, [patchStep]);
    inOriginal.push(originalStep);
    inPatch.push(patchStep);

    const rest = path.slice(depth + 1);
    if (patch === undefined && !wasReplaced) {
      return { inPatch: false, path: [...inOriginal, ...rest] };
    }
    const field = fieldOf(shape, String(step));
    const merges = isList(patch) ? hasStrategy(field, 'merge') : isObject(patch);
    if (original === undefined || !merges || hasStrategy(field, 'replace')) {
      return { inPatch: true, path: [...inPatch, ...rest] };
    }
    mergeKey = field?.mergeKey;
    shape = childShape(shape, step);
  }
  return { inPatch: false, path: inOriginal };
}

function replaces(patch: unknown): boolean {
  if (isList(patch)) return patch.some((item) => patchDirective(item) === 'replace');
  return patchDirective(patch) !== undefined;
}

/** The step that leads to the same item in another list; -1 if that list lacks it. */
function stepIn(
  parent: unknown,
  step: string | number,
  item: unknown,
  mergeKey: string | undefined,
): string | number {
  if (typeof step === 'string' || !isList(parent)) return step;
  const identity = identityOf(item, mergeKey);
  return parent.findIndex(
    (other) => patchDirective(other) === undefined && identityOf(other, mergeKey) === identity,
  );
}

/** The values that a patch sets, at the same paths, for checking against a shape. */
export function withoutDirectives(patch: unknown): unknown {
  if (isList(patch)) return patch.map(withoutDirectives);
  if (!isObject(patch)) return patch;
  return mapValues(patch, (value, key) =>
    value === null || isDirective(key) ? undefined : withoutDirectives(value),
  );
}
