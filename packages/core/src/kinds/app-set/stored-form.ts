import { type Path, startsWith } from '../../model/index.js';
import { isBetaSet, type WorkloadResource } from '../shared/render/resource.js';
import { legacyOf } from './conversion.js';

export interface Unfolded {
  readonly resource: WorkloadResource;
  /** Present if `resource` is another form: maps a path in it to the stored object. */
  readonly storedPath?: (path: Path) => Path;
}

/** A v1alpha1 set that is stored as v1beta1 keeps behaving as what its author wrote. */
export function unfold(resource: WorkloadResource): Unfolded {
  const legacy = isBetaSet(resource) ? legacyOf(resource) : undefined;
  return legacy?.state === 'current' ? { resource: legacy.set, storedPath } : { resource };
}

function storedPath(path: Path): Path {
  if (startsWith(path, ['spec', 'workloadTemplate'])) return ['spec', 'workload', ...path.slice(1)];
  if (startsWith(path, ['spec', 'topology'])) return ['spec', 'legacy', ...path.slice(2)];
  return startsWith(path, ['spec', 'selector']) ? ['spec', 'legacy', ...path.slice(1)] : path;
}
