export * from './outline.js';
export { planRollout } from './planner.js';
export * from './situation.js';
export { isDue } from './standing.js';
export { stagedRender } from './staged.js';
export {
  markKey,
  markOf,
  recordAmong,
  recordKey,
  recordText,
  type StoredRecord,
} from './stored.js';
export { digestOfRender } from './templates.js';
export type * from './types.js';
export * from './wording.js';
