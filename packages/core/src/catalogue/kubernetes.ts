import type { CatalogueSection } from './entry.js';

export const kubernetes = {} as const satisfies CatalogueSection;
