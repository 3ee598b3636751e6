import type { CatalogueSection } from '../model/index.js';

export const reading = {
  'yaml-syntax': {
    severity: 'error',
    summary: 'kubectl cannot read the document as YAML or JSON.',
    explanation:
      'Nothing else in the document can be checked until it reads. The usual causes are a quote or bracket left open, a missing space after a colon, and a value that needs quotes because it holds ": " or starts with "*", "@" or "{{".',
  },
  'tab-indentation': {
    severity: 'error',
    summary: 'A tab stands in the indentation, after a list dash or on a blank line.',
    explanation:
      'kubectl refuses the document. Use spaces. The repair is offered when tab widths of 2, 4 and 8 leave only one way to read the document.',
  },
  'unrendered-template': {
    severity: 'error',
    summary: 'The document is a Helm, Go or Jinja template, not yet YAML.',
    explanation:
      'Check what the template produces, with `helm template CHART | kubectl yurt validate -f -`, and list the folder of templates under the ignored paths in `.yurt.yaml`.',
  },
  'pasted-character': {
    severity: 'warning',
    summary: 'A character only looks like a space, dash or quote, or is invisible.',
    explanation:
      'Web pages and word processors put in non-breaking spaces, typographic dashes and curly quotes, which YAML reads as ordinary text. It is an error where it breaks the structure of the document. To keep such a character, put the value in straight quotes.',
  },
  'duplicate-key': {
    severity: 'warning',
    summary: 'A map sets the same key twice.',
    explanation:
      'kubectl keeps the last value and drops the other without merging them; stricter tools, such as kustomize, refuse the file. Remove one. The repair is offered when both values are equal.',
  },
  'missing-separator': {
    severity: 'warning',
    summary: 'Two resources follow each other with no "---" between them.',
    explanation:
      'kubectl reads them as one map whose later keys replace the earlier ones, so the first resource is never created.',
  },
  'ignored-text': {
    severity: 'warning',
    summary: 'kubectl drops text that follows the end of a document.',
    explanation:
      'A document ends at "...", at the bracket that closes it, or at a line indented less than its first. kubectl reads on only from the next line that starts with "---".',
  },
} as const satisfies CatalogueSection;
