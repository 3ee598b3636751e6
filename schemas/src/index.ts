export * from './releases/versions.js';
export type * from './shape.js';
