import { sanitize, sanitizeLines } from '../terminal/index.js';

/** JSON on one line, in which nothing can act on a terminal. */
export function toJsonLine(value: unknown): string {
  return sanitize(JSON.stringify(value));
}

/** The same as a whole document, on one line if there is no indent. */
export function toJson(value: unknown, indent = 2): string {
  return `${sanitizeLines(JSON.stringify(value, null, indent))}\n`;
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
