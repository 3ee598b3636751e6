export * from './outline.js';
export { planRollout } from './planner.js';
export * from './situation.js';
export { isDue } from './standing.js';
export { stagedRender } from './staged.js';
export { markKey, recordAmong, recordKey, recordText, type StoredRecord } from './stored.js';
export type * from './types.js';
export * from './wording.js';
