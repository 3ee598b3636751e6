export { sanitize, sanitizeLines } from '@yurt-toolkit/core/model';
export * from './colours.js';
export * from './names.js';
export * from './output.js';
export * from './progress.js';
export * from './streams.js';
export * from './tree.js';
