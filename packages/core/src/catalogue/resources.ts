import type { CatalogueSection } from './entry.js';

export const resources = {} as const satisfies CatalogueSection;
