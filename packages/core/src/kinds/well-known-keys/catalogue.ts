import type { CatalogueSection } from '../../model/index.js';

export const wellKnownKeys = {
  'invalid-key-value': {
    severity: 'warning',
    summary:
      "One of OpenYurt's labels or annotations has a value that OpenYurt does not understand.",
    explanation:
      'Nothing checks these values on admission. A wrong one is stored, and the feature stays off.',
  },
  'misspelt-key': {
    severity: 'warning',
    summary:
      "A label or annotation is nearly one of OpenYurt's, or the one that names a RolloutPlan.",
    explanation:
      'Keys are case-sensitive, and their prefixes vary from one to the next. Any other spelling is stored and ignored.',
  },
  'misplaced-key': {
    severity: 'warning',
    summary:
      "One of OpenYurt's keys is on the wrong object, or is a label where an annotation is read.",
    explanation:
      'Each key is read in one place only. The autonomy and binding annotations, for example, belong on the Node, not on its pods.',
  },
  'key-of-other-release': {
    severity: 'warning',
    summary: 'The target release does not read this label or annotation.',
    explanation:
      'Keys come and go between releases. The message says what does the same in the target.',
  },
  'key-without-effect': {
    severity: 'warning',
    summary: "One of OpenYurt's keys lacks the setting that it depends on.",
    explanation:
      "A DaemonSet's upgrade strategy needs updateStrategy OnDelete, and a Service's keys need the right type of Service. The message names what is missing.",
  },
} as const satisfies CatalogueSection;
