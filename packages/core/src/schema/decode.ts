import type { KindDefinition, Shape, Target } from '@yurt-toolkit/schemas';
import type { Finding } from '../model/index.js';
import { checkStructure } from './structure/check.js';
import { dropUnknownFields } from './structure/drop.js';
import { withUnknownFields } from './structure/keep.js';

const changesType = new Set(['wrong-type', 'unquoted-string', 'missing-dash', 'extra-dash']);

export interface Decoded {
  readonly value: unknown;
  /** All that is wrong with the value as it was written. */
  readonly findings: readonly Finding[];
  /** What is still wrong without its unknown fields, if that keeps it from being used. */
  readonly fatal: readonly Finding[];
}

/**
 * Reads a value as a controller must: nothing is guessed, since what a validator takes for a
 * misspelling would otherwise run. Unknown fields are dropped, unless the target keeps them.
 */
export function decode(
  value: unknown,
  shape: Shape,
  target: Target,
  definition?: KindDefinition,
): Decoded {
  const written = checkStructure(value, shape, target, definition);
  const { findings } = written;
  if (findings.length === 0) return { value: written.value, findings, fatal: [] };
  const known = checkStructure(dropUnknownFields(value, shape, target), shape, target, definition);
  const fatal = known.findings.filter(({ rule }) => !known.sound || changesType.has(rule));
  const read = target.keepsUnknownFields
    ? withUnknownFields(known.value, value, shape, target)
    : known.value;
  return { value: read, findings, fatal };
}
