import assert from 'node:assert/strict';
import { releases } from '@yurt-toolkit/schemas';
import fc from 'fast-check';
import {
  type Diagnostic,
  type TargetOptions,
  validate,
} from '../../packages/workspace/src/library/index.js';

export const anyTarget: fc.Arbitrary<TargetOptions> = fc.record({
  openyurtVersion: fc.constantFrom('auto', 'embedded', ...releases),
  kubernetesVersion: fc.constantFrom('1.18', '1.24', '1.34', '1.34'),
});

const builtInKeys = Object.getOwnPropertyNames(Object.prototype);

/** Validates a text, and holds what is true of any: each finding is one line, inside the text. */
export function findingsIn(text: string, options: TargetOptions): readonly Diagnostic[] {
  const { diagnostics } = validate(text, options);
  const lines = text.split(/\r\n?|\n/).length;
  for (const { line, endLine, column, message } of diagnostics) {
    assert.ok(line >= 1 && line <= endLine && endLine <= lines && column >= 1, `Line ${line}`);
    assert.doesNotMatch(message, /[\r\n]|\bundefined\b|\bNaN\b|\[object |\[native code\]/);
  }
  assert.deepEqual(Object.getOwnPropertyNames(Object.prototype), builtInKeys);
  return diagnostics;
}

export function errorsIn(text: string, options: TargetOptions): Diagnostic[] {
  return findingsIn(text, options).filter(({ severity }) => severity === 'error');
}

export function jsonOf(resources: readonly unknown[]): string {
  return resources.map((resource) => JSON.stringify(resource)).join('\n---\n');
}
