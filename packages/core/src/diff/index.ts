export { diffPools, type PoolChange, poolChanges, type PoolDiff, type Side } from './pools.js';
export { diffResources, type ResourceDiff } from './resources.js';
