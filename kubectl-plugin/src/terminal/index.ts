export * from './channel.js';
export * from './colours.js';
export * from './harmless.js';
export * from './output.js';
export * from './progress.js';
export * from './width.js';
