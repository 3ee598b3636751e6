import type { CatalogueSection } from '../entry.js';
import { containers } from './containers.js';
import { general } from './general.js';

export const kubernetes = { ...general, ...containers } as const satisfies CatalogueSection;
