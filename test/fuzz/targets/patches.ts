import assert from 'node:assert/strict';
import { applyOperation, resolvePointer, strategicMerge } from '@yurt-toolkit/core/kubernetes';
import { deepEqual, startsWith, valueAt } from '@yurt-toolkit/core/model';
import { kubernetesShape } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import { fix, render, type TargetOptions } from '../../../packages/workspace/src/library/index.js';
import { deepFreeze } from '../../../packages/core/src/testing/arbitrary-resources.js';
import type { Loose, Template } from '../../oracle/seeds.js';
import type { FuzzTarget } from '../fuzzer.js';
import { embedded, mutatedGroups, patchesBetween, templatePairs } from '../resources.js';
import { anyTarget, errorsIn, jsonOf } from '../validation.js';
import { differences, mutated } from '../values.js';

/** The patch between two templates turns one into the other, each step changing only its path. */
function checkJsonPatch([from, to]: [Template, Template]): string {
  let document = deepFreeze(from);
  for (const { operation: action, path, value } of patchesBetween(from, to)) {
    const pointer = resolvePointer(path, kubernetesShape(from.kind), embedded);
    assert.ok('steps' in pointer, `${path} is not resolved.`);
    const outcome = applyOperation(document, { action, pointer, value });
    assert.ok('edit' in outcome, `${action} ${path} fails.`);
    const changed = differences(document, outcome.document);
    assert.ok(
      changed.every((other) => startsWith(other, outcome.edit.path)),
      path,
    );
    document = deepFreeze(outcome.document);
  }
  assert.deepEqual(differences(document, to), []);
  return 'JSON patches that arrive';
}

/** A merge changes neither input nor what the patch doesn't mention, and leaves no directive. */
function checkMerge([original, patch]: [Template, Loose]): string {
  const shape = kubernetesShape(original.kind);
  const outcome = strategicMerge(deepFreeze(original), deepFreeze(patch), shape);
  if ('failure' in outcome) {
    assert.notEqual(valueAt(patch, outcome.failure.path), undefined, outcome.failure.message);
    return 'refused merges';
  }
  assert.doesNotMatch(JSON.stringify(outcome.document), /"\$(patch|retainKeys|set[\w/]+)":/);
  if (!Object.keys(patch).some((key) => key.startsWith('$'))) {
    for (const [key, value] of Object.entries(original)) {
      assert.ok(Object.hasOwn(patch, key) || deepEqual(valueAt(outcome.document, [key]), value));
    }
  }
  return 'merges';
}

/** Whatever a resource's patches hold, it can be validated, repaired and rendered. */
function checkResources([resources, options]: [Loose[], TargetOptions]): string {
  const text = jsonOf(resources);
  const errors = errorsIn(text, options);
  if (errors.length > 0) fix(text, options);
  else JSON.stringify(render(text, options).objects);
  return errors.length > 0 ? 'resources with errors' : 'valid resources';
}

const merges = templatePairs.chain(([from, to]) =>
  fc.tuple(fc.constant(from), mutated(fc.constant({ spec: to.spec ?? {} }), 5)),
);
const checks = { json: checkJsonPatch, merge: checkMerge, resources: checkResources };

export const patches: FuzzTarget = async () => ({
  cases: fc.oneof(
    fc.tuple(fc.constant('json'), templatePairs),
    fc.tuple(fc.constant('merge'), merges),
    {
      arbitrary: fc.tuple(fc.constant('resources'), fc.tuple(mutatedGroups, anyTarget)),
      weight: 3,
    },
  ),
  casesPerSeed: 400,
  check: ([sort, input]: [keyof typeof checks, never]) => checks[sort](input),
});
