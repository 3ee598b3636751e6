import { parseEvents, YAMLException } from 'js-yaml';
import { type Json, limits } from '../../model/index.js';
import { Refusal, spanAt } from './faults/fault.js';
import { tooDeep } from './limits.js';
import { ValueBuilder } from './values.js';

export interface Parsed {
  readonly value: Json;
  /** Whether some map may name a key twice. */
  readonly repeatsKeys: boolean;
}

const options = { maxDepth: limits.nestingDepth + 2 };

const misaligned =
  'This line does not line up with the keys or list items above it. Indent it like those it belongs with.';
const messages: readonly (readonly [RegExp, string])[] = [
  [/indentation|end of the stream or/, misaligned],
  [
    /flow|found ','/,
    'The brackets and commas here do not add up. Check them, and quote any that are text.',
  ],
  [/tag/, 'YAML reads "!" as the start of a tag, and this is not one. Put the value in quotes.'],
  [
    /alias|anchor/,
    'A value takes one anchor, and an alias takes none. Remove one, or quote the value.',
  ],
  [
    /mapping/,
    'A key and its colon are expected here, on one line. Check the colon and the indentation.',
  ],
];

export function isStandard(text: string): boolean {
  try {
    parseEvents(text, options);
    return true;
  } catch {
    return false;
  }
}

/** Reads YAML 1.2 syntax with kubectl's meaning. Throws `LimitError`. */
export function parseStandard(text: string): Parsed | Refusal {
  try {
    const events = parseEvents(text, options);
    const builder = new ValueBuilder(text, events);
    return { value: builder.build(), repeatsKeys: builder.repeatsKeys };
  } catch (error) {
    if (error instanceof Refusal) return error;
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw tooDeep();
    const message = messages.find(([reason]) => reason.test(error.reason))?.[1];
    return new Refusal(
      message ?? 'This is not valid YAML. Check the indentation, quotes and colons here.',
      spanAt(error.mark?.position ?? 0, 0),
    );
  }
}
