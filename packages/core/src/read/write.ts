import { defineScalarTag, dump, DUMP_SCHEMA, NOT_RESOLVED, type Schema } from 'js-yaml';
import { plainValue } from './scalars.js';

/** How a document indents. */
export interface Layout {
  readonly indent: number;
  /** Whether dashes stand deeper than the key above them. */
  readonly indentsLists: boolean;
}

export const kubectlLayout: Layout = { indent: 2, indentsLists: false };

let schema: Schema | undefined;

/** Has the writer quote whatever kubectl, or any YAML version, would not read as a string. */
function cautiousSchema(): Schema {
  return (schema ??= DUMP_SCHEMA.withTags(
    defineScalarTag('!kubectl', {
      implicit: true,
      resolve: (text) => (plainValue(text) === text ? NOT_RESOLVED : null),
      identify: () => false,
    }),
  ));
}

/** Block-style YAML that kubectl reads back as the same value. Undefined fields are left out. */
export function toYaml(value: unknown, layout: Layout = kubectlLayout): string {
  return dump(value, {
    schema: cautiousSchema(),
    indent: layout.indent,
    seqNoIndent: !layout.indentsLists,
    quoteStyle: 'double',
    lineWidth: -1,
    noRefs: true,
    skipInvalid: true,
  });
}
