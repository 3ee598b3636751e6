import type { Diagnostic } from '../model/diagnostic.js';
import { reportOn } from './engine.js';
import type { ValidateOptions } from './options.js';

export interface ValidationResult {
  /** In order of position. */
  readonly diagnostics: readonly Diagnostic[];
  /** How many objects are OpenYurt's, and how many are of other kinds. */
  readonly resources: number;
  readonly skipped: number;
}

export interface FixResult extends ValidationResult {
  /** The repaired text, which `diagnostics` refer to. */
  readonly text: string;
  readonly repaired: readonly Diagnostic[];
}

/**
 * Checks YAML or JSON text, as `kubectl yurt validate` checks a file.
 * Throws `UserError` for an unknown version, and `LimitError` for text past a limit.
 */
export function validate(text: string, options: ValidateOptions = {}): ValidationResult {
  const { diagnostics, resources, skipped } = reportOn(text, options, false);
  return { diagnostics, resources, skipped };
}

/** Applies every unambiguous repair, as `kubectl yurt validate --fix` does, and checks the result. */
export function fix(written: string, options: ValidateOptions = {}): FixResult {
  const { text, repaired, diagnostics, resources, skipped } = reportOn(written, options, true);
  return { text, repaired, diagnostics, resources, skipped };
}
