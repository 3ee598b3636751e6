import type { CatalogueSection } from './entry.js';

export const identity = {} as const satisfies CatalogueSection;
