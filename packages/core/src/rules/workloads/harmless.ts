import { isLabelValue, isQualifiedName, validateImage } from '../../kubernetes/index.js';
import { type Path, startsWith, valueAt } from '../../model/index.js';
import type { Build } from '../../render/build.js';
import type { Workload } from '../../render/rendering.js';
import { podLabelsPath } from '../../render/start.js';
import type { Trace } from '../../render/trail.js';

/**
 * Whether a build's steps cannot have made a sound workload faulty. Most tweaks set only replicas,
 * images and new pod labels, which nothing else depends on, and so need no second validation.
 */
export function isHarmless({ trail, workload }: Build): boolean {
  return trail.every((trace) => isHarmlessTrace(trace, workload));
}

function isHarmlessTrace(trace: Trace, workload: Workload): boolean {
  if (!('edit' in trace)) return false;
  const { step, edit } = trace;
  if (step.action === 'replicas') return step.replicas >= 0;
  if (step.action === 'image') return isSoundImage(step.image);
  return edit.displaced === undefined && isSoundPodLabel(edit.path, workload);
}

function isSoundImage(image: string): boolean {
  let isSound = true;
  validateImage(image, [], () => (isSound = false));
  return isSound;
}

function isSoundPodLabel(path: Path, workload: Workload): boolean {
  const key = startsWith(path, podLabelsPath) ? path[podLabelsPath.length] : undefined;
  const value = valueAt(workload, path);
  if (typeof key !== 'string' || typeof value !== 'string') return false;
  // A selector's expressions, and the keys that scheduling adds to selectors, can test any label.
  const { affinity, topologySpreadConstraints } = workload.spec?.template?.spec ?? {};
  const isTested =
    workload.spec?.selector?.matchExpressions ?? affinity ?? topologySpreadConstraints;
  return isTested === undefined && isQualifiedName(key) && isLabelValue(value);
}
