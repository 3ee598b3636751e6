import { LimitError, limits } from '../../model/index.js';
import { isCollection, slotsOf, type TreeNode } from './nodes.js';

/** Counts values while they are read, since each takes far more memory than its text. */
export class ValueCounter {
  total = 0;
  private inObject = 0;
  private isInItems = false;

  countEntry(depth: number, key: string): void {
    if (depth === 1) {
      if (this.isInItems) this.inObject = 0;
      this.isInItems = key === 'items';
    }
    this.count();
  }

  countItem(depth: number): void {
    if (depth === 2 && this.isInItems) this.inObject = 0;
    this.count();
  }

  private count(): void {
    if (++this.inObject > limits.valuesPerObject) throw tooManyValues();
    if (++this.total <= limits.valuesPerList) return;
    throw new LimitError(
      `A List has more values than the limit of ${limits.valuesPerList}. Split its items among several files.`,
    );
  }
}

export function tooManyValues(): LimitError {
  return new LimitError(
    `An object has more values than the limit of ${limits.valuesPerObject}, which no cluster could store. Remove its largest list or map.`,
  );
}

/** In a List, such as a backup or an export, the limit applies to each item. */
export function checkLength(text: string, root: TreeNode): void {
  if (text.length <= limits.documentCharacters) return;
  const items = slotsOf(root).get('items')?.member.value;
  const parts = isCollection(items) ? items.members : [{ start: 0, end: text.length }];
  if (parts.every(({ start, end }) => end - start <= limits.documentCharacters)) return;
  throw new LimitError(
    `A document, or an item of a List, is longer than the limit of ${limits.documentCharacters} characters. Split it into several with "---".`,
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

export function tooManyAliased(): LimitError {
  return new LimitError(
    `A document's aliases expand past the limit of ${limits.expansionFactor} times its own values, or ${limits.expandedValues} in all. Use fewer aliases of aliases.`,
  );
}
