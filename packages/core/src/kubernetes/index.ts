import { checkAnnotations, checkLabels, checkObjectMeta } from './metadata.js';
import { checkNodeSelectorTerm } from './node-selectors.js';
import { checkLabelSelector } from './selectors.js';
import { byPath } from './site.js';
import { checkTaints, checkTolerations } from './taints.js';

export { isIpAddress } from './addresses.js';
export type { ValidationOptions } from './behaviours.js';
export { withPodDefaults } from './defaults.js';
export {
  isConfigMapKey,
  isDnsLabel,
  isDnsSubdomain,
  isLabelValue,
  isQualifiedName,
} from './names.js';
export { canonicalQuantity, parseQuantity } from './quantity.js';
export { matchesSelector, parseSelector } from './selectors.js';
export { toleratesTaint } from './taints.js';

// Each takes a value, which may be absent, the path to that value, and where to report.
export const validateObjectMeta = byPath(checkObjectMeta);
export const validateLabels = byPath(checkLabels);
export const validateAnnotations = byPath(checkAnnotations);
export const validateLabelSelector = byPath(checkLabelSelector);
export const validateNodeSelectorTerm = byPath(checkNodeSelectorTerm);
export const validateTolerations = byPath(checkTolerations);
export const validateTaints = byPath(checkTaints);
