export { codeActions } from './actions.js';
export { complete } from './completion/index.js';
export { hover } from './hover.js';
export { codeLenses } from './lenses.js';
export { outline } from './outline.js';
export { definition, prepareRename, references, rename } from './pools/navigation.js';
export { preview } from './preview.js';
export { resourceSnippets } from './snippets/index.js';
export { effectiveTarget } from './target.js';
