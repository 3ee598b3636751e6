import { LimitError } from './errors.js';

/** Each is far above real use: etcd stores no object over 1.5 MiB. See docs/limits.md. */
export const limits = {
  fileBytes: 64 * 1024 * 1024,
  documentCharacters: 4 * 1024 * 1024,
  nestingDepth: 100,
  /** Values in one document once its aliases are expanded. */
  expandedValues: 1_000_000,
  patchesPerResource: 10_000,
} as const;

/** For an object that was not read from text, which may even contain itself. */
export function enforceNestingLimit(value: unknown, depth = 1): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > limits.nestingDepth) {
    throw new LimitError(
      `The object is nested deeper than the limit of ${limits.nestingDepth} levels. Remove the deepest part.`,
    );
  }
  for (const member of Object.values(value)) enforceNestingLimit(member, depth + 1);
}
