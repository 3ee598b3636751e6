import { defineScalarTag, dump, DUMP_SCHEMA, NOT_RESOLVED, type Schema } from 'js-yaml';
import { plainValue } from '../syntax/scalars.js';

/** How a document indents. */
export interface Layout {
  readonly indent: number;
  /** Whether dashes stand deeper than the key above them. */
  readonly indentsLists: boolean;
}

export const kubectlLayout: Layout = { indent: 2, indentsLists: false };

/** These reorder the text around them on a screen, so they are written as escapes. */
const bidiMark = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/;

let schema: Schema | undefined;

/** Has the writer quote whatever kubectl, or any YAML version, would not read as a string. */
function cautiousSchema(): Schema {
  return (schema ??= DUMP_SCHEMA.withTags(
    defineScalarTag('!kubectl', {
      implicit: true,
      resolve: (text) => (plainValue(text) === text && !bidiMark.test(text) ? NOT_RESOLVED : null),
      identify: () => false,
    }),
  ));
}

/** Block-style YAML that kubectl reads back as the same value. Undefined fields are left out. */
export function toYaml(value: unknown, layout: Layout = kubectlLayout): string {
  const text = write(value, layout, false);
  if (!bidiMark.test(text)) return text;
  // A block scalar has no escapes.
  return write(value, layout, true).replaceAll(
    new RegExp(bidiMark, 'g'),
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function write(value: unknown, layout: Layout, forceQuotes: boolean): string {
  return dump(value, {
    forceQuotes,
    schema: cautiousSchema(),
    indent: layout.indent,
    seqNoIndent: !layout.indentsLists,
    quoteStyle: 'double',
    lineWidth: -1,
    noRefs: true,
    skipInvalid: true,
  });
}
