import type { CatalogueSection } from './entry.js';

export const workloads = {} as const satisfies CatalogueSection;
