import { LimitError } from '../model/errors.js';
import { limits } from '../model/limits.js';

export function checkSize(characters: number): void {
  if (characters <= limits.documentCharacters) return;
  throw new LimitError(
    `A document is longer than the limit of ${limits.documentCharacters} characters. Split it into several with "---".`,
  );
}

export function tooDeep(): LimitError {
  return new LimitError(
    `A document is nested deeper than the limit of ${limits.nestingDepth} levels. Check its brackets and indentation.`,
  );
}

export function tooManyValues(): LimitError {
  return new LimitError(
    `A document's aliases expand past the limit of ${limits.expandedValues} values. Use fewer aliases of aliases.`,
  );
}
