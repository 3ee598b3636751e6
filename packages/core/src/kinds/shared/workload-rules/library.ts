import { kubernetesLibraryOf, type Target } from '@yurt-toolkit/schemas';
import { dropUnknownFields } from '../../../schema/index.js';
import type { Workload } from '../render/rendering.js';
import type { Subject } from '../render/steps.js';

/** Without the fields that the target's manager does not know, which never reach the server. */
export function asDecoded(workload: Workload, { shape, target }: Subject): Workload {
  const library = olderLibraryOf(target);
  return library ? (dropUnknownFields(workload, shape, library) as Workload) : workload;
}

/** The target as its manager's own Kubernetes types see it, if those are older than the server. */
export function olderLibraryOf({ openyurt, kubernetes }: Target): Target | undefined {
  const library = openyurt === 'embedded' ? kubernetes : kubernetesLibraryOf(openyurt);
  return library < kubernetes ? { openyurt, kubernetes: library } : undefined;
}
