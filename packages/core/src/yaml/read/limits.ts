import { LimitError, limits } from '../../model/index.js';

export function checkSize(characters: number): void {
  if (characters <= limits.documentCharacters) return;
  throw new LimitError(
    `A document is longer than the limit of ${limits.documentCharacters} characters. Split it into several with "---".`,
  );
}

export function tooManyDocuments(): LimitError {
  return new LimitError(
    `The file has more documents than the limit of ${limits.documentsPerFile}, and the rest is not read. Split it into smaller files.`,
  );
}

export function tooDeep(): LimitError {
  return new LimitError(
    `A document is nested deeper than the limit of ${limits.nestingDepth} levels. Check its brackets and indentation.`,
  );
}

export function tooManyValues(): LimitError {
  return new LimitError(
    `A document's aliases expand past the limit of ${limits.expansionFactor} times its own values, or ${limits.expandedValues} in all. Use fewer aliases of aliases.`,
  );
}
