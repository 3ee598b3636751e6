import type { Patch } from '@yurt-toolkit/core/kustomize';
import type { Kustomized } from '@yurt-toolkit/core/migrate';
import type { Node } from './graph.js';
import type { Repository } from './repository.js';

/** What a migration must know of the kustomizations that use a file; undefined if none does. */
export function kustomizedIn(repository: Repository, file: string): Kustomized | undefined {
  const overlays = repository.overlaysOf(file);
  if (overlays.length === 0) return undefined;
  return {
    isFragment: repository.roleOf(file) !== 'resource',
    overlays: overlays.map(({ name }) => name),
    patches: [...new Set(overlays.flatMap(({ node }) => patchesOf(node)))],
  };
}

function patchesOf({ patches, children }: Node): Patch[] {
  return [...patches, ...children.flatMap(patchesOf)];
}
