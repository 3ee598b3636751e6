// Sets replicas or an image in the pools of a v1alpha1 set, which has no tweaks.
import type { Template } from '../../kinds/index.js';
import { replicasPath, topologyPath } from '../../kinds/shared/render/keys.js';
import { listAt, mapAt, type Path, textAt, valueAt } from '../../model/index.js';
import type { Draft } from './draft.js';
import { pathInWorkload, type Setting } from './setting.js';

export function setInTopology(
  draft: Draft,
  setting: Setting,
  { path: templatePath }: Template,
  isChosen: (pool: string) => boolean,
): void {
  const template = draft.at(templatePath);
  const inTemplate = pathInWorkload(template, setting);
  if (inTemplate === undefined) return;
  for (const [index, pool] of listAt(draft.value, topologyPath).entries()) {
    if (!isChosen(textAt(pool, ['name']) ?? '')) continue;
    const patchPath = [...topologyPath, index, 'patch'];
    const inPatch = pathInWorkload(draft.at(patchPath), setting);
    if (setting.container === undefined) {
      draft.set([...topologyPath, index, 'replicas'], setting.value);
      removeFromPatch(draft, patchPath, replicasPath);
    } else if (valueAt(template, inTemplate) === setting.value) {
      if (inPatch) removeImage(draft, patchPath, inPatch);
    } else if (inPatch) {
      draft.set([...patchPath, ...inPatch], setting.value);
    } else {
      const container = { name: setting.container, image: setting.value };
      draft.append([...patchPath, ...inTemplate.slice(0, -2)], container);
    }
  }
}

/** The container goes too if the patch would only name it. */
function removeImage(draft: Draft, patchPath: Path, image: Path): void {
  const container = image.slice(0, -1);
  const fields = Object.keys(mapAt(draft.value, [...patchPath, ...container]));
  const hasMore = fields.some((field) => field !== 'name' && field !== 'image');
  removeFromPatch(draft, patchPath, hasMore ? image : container);
}

function removeFromPatch(draft: Draft, patchPath: Path, path: Path): void {
  draft.remove([...patchPath, ...path], path.length);
}
