import type { Trait } from './trait.js';

/** How releases differ in admitting and rendering workloads. */
export const workloadTraits = {} satisfies Record<string, Trait>;
