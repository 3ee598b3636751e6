import type { Trait } from './trait.js';

/** How releases differ for the kinds that render no workload. */
export const resourceTraits = {} satisfies Record<string, Trait>;
