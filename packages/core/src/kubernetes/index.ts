import type { Report } from '../model/index.js';
import type { ValidationOptions } from './behaviours.js';
import { checkAnnotations, checkLabels, checkObjectMeta } from './metadata.js';
import { checkStaticPod } from './pod/static-pod.js';
import { checkLonePod } from './pod/template.js';
import { checkLabelSelector } from './selectors.js';
import { byPath, byPathWithOptions, Field } from './field.js';
import { checkTaints, checkTaintsDiffer } from './taints.js';
import { checkWorkloadUpdate } from './workload/update.js';
import { checkWorkload, type Workload } from './workload/workload.js';

export { isIpAddress } from './addresses.js';
export type { ValidationOptions } from './behaviours.js';
export { withPodDefaults } from './defaults.js';
export { isImageReference } from './images.js';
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
export const validateTaints = byPath(checkTaints);
export const validateTaintsDiffer = byPath(checkTaintsDiffer);

export const validatePodTemplate = byPathWithOptions(checkLonePod);
export const validateStaticPod = byPathWithOptions(checkStaticPod);

/** Judges an undefaulted workload, told apart by its `kind`, and the pods and claims it creates. */
export function validateWorkload(
  workload: Workload,
  options: ValidationOptions,
  report: Report,
): void {
  checkWorkload(workload, Field.of([], report, options));
}

/** Reports the fields that differ from `old` and may not. `validateWorkload` judges the rest. */
export function validateWorkloadUpdate(
  workload: Workload,
  old: Workload,
  options: ValidationOptions,
  report: Report,
): void {
  checkWorkloadUpdate(workload, old, Field.of([], report, options));
}
export { decodeOver, goJson, goValue } from './patch/go-encoding.js';
export {
  applyOperation,
  type Edit,
  type Operation,
  type PatchFailure,
} from './patch/json-patch.js';
export {
  formatPointer,
  parsePointer,
  type Pointer,
  type PointerFault,
  resolvePointer,
} from './patch/pointer.js';
export { childShape, combine, withValue } from './patch/steps.js';
export { strategicMerge } from './patch/strategic-merge.js';
export { mergedFrom, withoutDirectives } from './patch/strategic-origin.js';
