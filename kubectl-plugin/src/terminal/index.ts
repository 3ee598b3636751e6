export { sanitize, sanitizeLines } from '@yurt-toolkit/core/model';
export * from './channel.js';
export * from './colours.js';
export * from './output.js';
export * from './progress.js';
export * from './width.js';
