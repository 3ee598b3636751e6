export { decodeOver, goJson, goValue } from './go-encoding.js';
export { applyOperation, type Edit, type Operation, type PatchFailure } from './json-patch.js';
export {
  formatPointer,
  parsePointer,
  type Pointer,
  type PointerFault,
  resolvePointer,
} from './pointer.js';
export { childShape, combine, withValue } from './steps.js';
export { mergedFrom, withoutDirectives } from './strategic-origin.js';
export { strategicMerge } from './strategic-merge.js';
