// The text that a suggestion becomes, in the style of the text around it.
import { inlineText, type Style } from '@yurt-toolkit/core/yaml';
import type { Shape } from '@yurt-toolkit/schemas';
import { isMap } from '../../manifest/shapes.js';
import { hasColon, type Slot, type Word } from './cursor.js';

/** Text to insert. Its further lines are indented from the start of the line, with `\n` between. */
export interface Insertion {
  readonly text: string;
  /** What goes after the place where typing continues. */
  readonly closing?: string;
  /** Whether it also replaces the word's closing quote. */
  readonly takesQuote?: boolean;
}

export class Writer {
  constructor(
    readonly word: Word,
    readonly slot: Slot,
    private readonly style: Style,
  ) {}

  value(value: string | number | boolean): Insertion {
    const { quote, isClosed } = this.word;
    if (quote === '') return { text: this.slot.lead + inlineText(value, this.style) };
    return { text: inQuotes(String(value), quote) + (isClosed ? '' : quote) };
  }

  key(key: string, shape: Shape): Insertion {
    const { word, slot } = this;
    if (hasColon(word)) return this.value(key);
    const name = word.quote ? inQuotes(key, word.quote) + word.quote : inlineText(key, this.style);
    if (!slot.inFlow) {
      const column = word.before.length + slot.lead.length;
      return { text: `${slot.lead}${name}:${this.blockOpening(shape, column)}`, takesQuote: true };
    }
    const [open = '', close = ''] = bracketsOf(shape);
    // In `[name: a, image: b]` each pair would be an item of its own.
    const [brace, endBrace] = slot.startsItem && word.quote === '' ? ['{', '}'] : ['', ''];
    const text = `${slot.lead}${brace}${name}: ${open}`;
    return { text, closing: close + endBrace, takesQuote: true };
  }

  /** For a cursor after `key:`, whose value is a map or a list: its first key or item, below. */
  below(holder: Shape, first: string | number | boolean, shapeOfKey?: Shape): Insertion {
    const opening = this.blockOpening(holder, this.word.before.search(/[^\s-]/));
    const rest = shapeOfKey ? `:${this.blockOpening(shapeOfKey, opening.length - 1)}` : '';
    return { text: opening + inlineText(first, this.style) + rest };
  }

  /** What follows the colon of a key that stands at a column. */
  private blockOpening(shape: Shape, column: number): string {
    const { indent, indentsLists } = this.style;
    if (shape.type === 'array') return `\n${' '.repeat(indentsLists ? column + indent : column)}- `;
    return isMap(shape) ? `\n${' '.repeat(column + indent)}` : ' ';
  }
}

function bracketsOf(shape: Shape): string {
  if (shape.type === 'array') return '[]';
  return isMap(shape) ? '{}' : '';
}

function inQuotes(text: string, quote: string): string {
  return quote === '"' ? JSON.stringify(text).slice(1, -1) : text.replaceAll("'", "''");
}
