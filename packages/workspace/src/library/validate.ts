import type { Diagnostic } from '@yurt-toolkit/core/model';
import { repairsOf } from '../reports.js';
import { check, type OpenInput, openInput, rewritten, textsOf } from './input.js';
import type { Input, Rewritten, ValidateOptions } from './options.js';

export interface ValidationResult {
  /** File by file, in order of position. */
  readonly diagnostics: readonly Diagnostic[];
  /** How many objects were checked, and how many were not. */
  readonly resources: number;
  readonly skipped: number;
  /** Present if something could not be checked in full. */
  readonly notes?: readonly string[];
}

/** `diagnostics` refer to the repaired text. */
export interface FixResult extends ValidationResult, Rewritten {
  readonly repaired: readonly Diagnostic[];
}

/**
 * Checks the input, as `kubectl yurt validate` does.
 * Throws `UserError` for a faulty option, and `LimitError` for input past a limit.
 */
export function validate(input: Input, options: ValidateOptions = {}): ValidationResult {
  return resultOf(openInput(textsOf(input, options.file), options));
}

/** Applies every unambiguous repair, as `kubectl yurt validate --fix` does, and checks the result. */
export function fix(input: Input, options: ValidateOptions = {}): FixResult {
  const texts = textsOf(input, options.file);
  const written = openInput(texts, options);
  const repairs = [...repairsOf(written, written.scopeInputs)];
  const byName = new Map(texts.byName);
  for (const { file, after } of repairs) byName.set(file.file, after);
  return {
    ...resultOf(openInput({ ...texts, byName }, options)),
    ...rewritten({ ...texts, byName }),
    repaired: repairs.flatMap(({ repaired }) => repaired),
  };
}

function resultOf(input: OpenInput): ValidationResult {
  const reports = check(input);
  const { notes, selection } = input;
  return {
    diagnostics: reports.flatMap(({ diagnostics }) => diagnostics),
    resources: reports.reduce((sum, { resources }) => sum + resources, 0),
    skipped: reports.reduce((sum, { skipped }) => sum + skipped, selection.templates.length),
    ...(notes.length > 0 && { notes }),
  };
}
