export * from './follow.js';
export * from './history.js';
export * from './report.js';
export * from './restart.js';
export * from './state.js';
export * from './steer.js';
export * from './stuck-pods.js';
export * from './undo.js';
