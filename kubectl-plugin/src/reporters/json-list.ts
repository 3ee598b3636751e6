import { sanitize } from '../terminal/index.js';

/** JSON on one line, in which nothing can act on a terminal. */
export function toJsonLine(value: unknown): string {
  return sanitize(JSON.stringify(value));
}

/** Writes the inside of a JSON array piece by piece, an item to a line. */
export class JsonList {
  private separator = '\n';

  add(items: readonly unknown[]): string {
    if (items.length === 0) return '';
    const text = this.separator + items.map((item) => `    ${toJsonLine(item)}`).join(',\n');
    this.separator = ',\n';
    return text;
  }
}
