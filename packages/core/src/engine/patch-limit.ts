import type { Resource } from '@yurt-toolkit/schemas';
import { pastPatchLimit } from '../kinds/shared/render/render-plan.js';
import { LimitError, limits } from '../model/index.js';

/** In a file this is a refusal to read on. A stored object gets a finding from its render instead. */
export function enforcePatchLimit(resource: Resource): void {
  const count = patchLists(resource).reduce((sum, patches) => sum + (patches?.length ?? 0), 0);
  if (count > limits.patchesPerResource) throw new LimitError(pastPatchLimit(count));
}

function patchLists(resource: Resource): (readonly unknown[] | undefined)[] {
  if (resource.kind === 'YurtAppOverrider') return resource.entries.map(({ patches }) => patches);
  if (resource.kind !== 'YurtAppSet' || resource.apiVersion !== 'apps.openyurt.io/v1beta1')
    return [];
  return resource.spec?.workload.workloadTweaks?.map(({ tweaks }) => tweaks.patches) ?? [];
}
