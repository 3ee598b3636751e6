export { type PoolChange, poolChanges, type PoolDiff } from './pools.js';
export { diffResources, type ResourceDiff } from './resources.js';
