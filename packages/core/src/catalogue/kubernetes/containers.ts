import type { CatalogueSection } from '../entry.js';

export const containers = {
  'image-whitespace': {
    severity: 'error',
    summary: 'An image starts or ends with white space.',
    explanation:
      'The workload is accepted, but each of its pods is refused. A block scalar ("|" or ">") adds a line break at the end: write the image on the line of its key.',
  },
  'malformed-image': {
    severity: 'warning',
    summary: 'An image is not a reference that a node can pull.',
    explanation:
      'The pods are created and stay in InvalidImageName. Write "registry/name:tag", with the name in lowercase and no "https://".',
  },
} as const satisfies CatalogueSection;
