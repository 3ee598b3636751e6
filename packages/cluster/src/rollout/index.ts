export * from './history.js';
export * from './restart.js';
export * from './state.js';
export * from './steer.js';
export * from './undo.js';
