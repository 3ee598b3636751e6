export { ignoredRules, ignoreEdit } from './ignore.js';
export { LineIndex, type Position } from './lines.js';
export type { Member, TreeNode } from './nodes.js';
export { inlineText, type Style } from './style.js';
export { applyEdits } from './text-edits.js';
export { type DocumentTree, parseTree, type Spot } from './tree.js';
export { type Move, rewriteDocument } from './rewrite.js';
