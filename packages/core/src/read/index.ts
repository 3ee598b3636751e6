export { readDocument, type Reading } from './document.js';
export { tooManyDocuments } from './limits.js';
export { splitDocuments } from './split.js';
export { toYaml } from './write.js';
