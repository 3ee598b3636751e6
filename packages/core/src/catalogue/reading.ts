import type { CatalogueSection } from './entry.js';

export const reading = {} as const satisfies CatalogueSection;
