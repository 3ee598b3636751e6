export { readDocument, type Reading } from './document.js';
export { splitDocuments } from './split.js';
export { toYaml } from './write.js';
