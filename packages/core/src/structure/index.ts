export { checkStructure } from './check.js';
export { dropUnknownFields } from './drop.js';
export type { Spelling } from './walk.js';
export { inOtherApiVersion } from './versions.js';
