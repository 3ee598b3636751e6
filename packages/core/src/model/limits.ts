import { LimitError } from './errors.js';
import type { Finding } from './finding.js';

/** Each is far above real use: etcd stores no object over 1.5 MiB. See docs/limits.md. */
export const limits = {
  fileBytes: 64 * 1024 * 1024,
  documentsPerFile: 250_000,
  /** In a List, this applies to each item. */
  documentCharacters: 4 * 1024 * 1024,
  /** Entries of maps and items of lists, as they are written. */
  valuesPerObject: 500_000,
  valuesPerList: 5_000_000,
  nestingDepth: 100,
  /** Values in one document once its aliases are expanded. */
  expandedValues: 1_000_000,
  /** The same for each value that is written, or many short documents could fill the memory. */
  expansionFactor: 100,
  patchesPerResource: 10_000,
  /** A finding takes far more memory than the two characters that can cause it. */
  findingsPerCheck: 10_000,
  /** A workload's findings times the tweaks and patches that made it. */
  tracedSteps: 1_000_000,
  /** Turns of loops in one expression of a policy, and the length of a value that it builds. */
  policySteps: 100_000,
} as const;

export const pastNestingLimit = `The object is nested deeper than the limit of ${limits.nestingDepth} levels. Remove the deepest part.`;

/** For an object that was not read from text, which may even contain itself. */
export function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > limits.nestingDepth || Object.values(value).some((it) => isTooDeep(it, depth + 1));
}

export function enforceNestingLimit(value: unknown): void {
  if (isTooDeep(value)) throw new LimitError(pastNestingLimit);
}

/** Stands for a finding past the limit and for all after it, any of which may be an error. */
export function pastFindingLimit({ path }: Finding): Finding {
  const message = `This resource has more faults than the limit of ${limits.findingsPerCheck}, and those from here on are not listed. Fix the others first.`;
  return { rule: 'out-of-range', path, message };
}
