import type { CatalogueSection } from '../../../../model/index.js';
import { patches } from './patches.js';
import { pools } from './pools.js';
import { releases } from './releases.js';
import { templates } from './templates.js';

export const workloads = {
  ...templates,
  ...pools,
  ...patches,
  ...releases,
} as const satisfies CatalogueSection;
