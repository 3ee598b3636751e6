import type { CatalogueSection } from './entry.js';

export const structure = {
  'missing-field': {
    severity: 'error',
    summary: 'A required field is absent or empty.',
    explanation:
      'The API server or the webhook refuses the resource, or a workload made from it, without this field. Add it.',
  },
  'unknown-value': {
    severity: 'error',
    summary: 'A field that takes one of a fixed set of values has another.',
    explanation:
      'Values are case-sensitive. The message names the likely one, and a slip of case or of one letter is repaired.',
  },
} as const satisfies CatalogueSection;
