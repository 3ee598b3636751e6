import { isImageReference, isLabelValue, isQualifiedName } from '../../../kubernetes/index.js';
import { startsWith } from '../../../model/index.js';
import type { Workload } from '../render/rendering.js';
import { podLabelsPath } from '../render/start.js';
import { type PatchStep, type Step, substitute } from '../render/steps.js';

/**
 * Whether a step is sure to apply, and cannot make a sound workload faulty. Most tweaks set only
 * replicas, images and new pod labels, which nothing else depends on.
 */
export function isHarmless(step: Step, start: Workload, poolName: string): boolean {
  if (step.action === 'replicas') return step.replicas >= 0;
  if (step.action === 'image') return isImageReference(step.image);
  return step.action === 'patch' && addsSoundLabel(step, start, poolName);
}

function addsSoundLabel(step: PatchStep, { spec }: Workload, poolName: string): boolean {
  const { operation, placeholder, fatal } = step;
  if (operation === undefined || fatal !== undefined) return false;
  const { steps } = operation.pointer;
  const key = startsWith(steps, podLabelsPath) ? steps[podLabelsPath.length] : undefined;
  const value = placeholder ? substitute(operation.value, placeholder, poolName) : operation.value;
  if (key === undefined || typeof value !== 'string') return false;
  // Go leaves out an empty map, and a patch cannot add to what is absent.
  const keys = Object.keys(spec?.template?.metadata?.labels ?? {});
  if (keys.length === 0 || keys.includes(key)) return false;
  // A selector's expressions, and the keys that scheduling adds to selectors, can test any label.
  const { affinity, topologySpreadConstraints } = spec?.template?.spec ?? {};
  const isTested = spec?.selector?.matchExpressions ?? affinity ?? topologySpreadConstraints;
  return isTested === undefined && isQualifiedName(key) && isLabelValue(value);
}
