export * from './conditions.js';
export * from './faults.js';
export * from './kstatus.js';
export * from './nodes.js';
export * from './ownership.js';
export * from './resource.js';
export * from './status.js';
