import type { CatalogueSection } from './entry.js';

export const reading = {
  'yaml-syntax': {
    severity: 'error',
    summary: 'kubectl cannot read the document as YAML or JSON.',
    explanation:
      'Nothing else in the document can be checked until it reads. The usual causes are a quote or bracket left open, a missing space after a colon, and a value that needs quotes because it holds ": " or starts with "*", "@" or "{{".',
  },
} as const satisfies CatalogueSection;
