import type { CatalogueSection } from '../../model/index.js';
import { containers } from './containers.js';
import { controllers } from './controllers.js';
import { general } from './general.js';
import { pods } from './pods.js';
import { volumes } from './volumes.js';

export const kubernetes = {
  ...general,
  ...controllers,
  ...pods,
  ...containers,
  ...volumes,
} as const satisfies CatalogueSection;
