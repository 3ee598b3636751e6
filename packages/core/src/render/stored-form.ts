import { legacyOf } from '../convert/index.js';
import { type Path, startsWith } from '../model/index.js';
import { isBetaSet, type WorkloadResource } from './resource.js';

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
  const isLegacy = path[0] === 'spec' && (path[1] === 'topology' || path[1] === 'selector');
  return isLegacy ? ['spec', 'legacy', ...path.slice(1)] : path;
}
