import type { KindDefinition } from './definition.js';
import * as generated from './generated/validators.js';
import type { Target } from './releases/versions.js';

type Validator = (this: Target, value: unknown) => boolean;

const validators: Readonly<Record<string, Validator>> = generated;

/**
 * The quick way past the structure check: true only if that would find nothing and change nothing.
 * False is no verdict.
 */
export function isClean(definition: KindDefinition, value: unknown, target: Target): boolean {
  return validators[definition.shape.name]?.call(target, value) ?? false;
}
