import { dirname } from 'node:path';
import type { Patch } from '@yurt-toolkit/core/engine';
import type { KustomizedOf } from '@yurt-toolkit/core/migrate';
import { ProjectSettings } from '../project-settings.js';
import { Surroundings } from '../surroundings.js';
import type { Node } from './graph.js';
import { Repository } from './repository.js';
import { topAbove } from './walk.js';

/** What a migration must know of the kustomizations that use some files, as they are on disk. */
export function kustomizedAmong(files: readonly string[]): KustomizedOf {
  const surroundings = new Surroundings();
  const near = new Set(
    files.flatMap((file) => surroundings.kustomizationAbove(dirname(file)) ?? []),
  );
  const tops = [...new Set([...near].map(topAbove))];
  const repository = new Repository({ tops, settings: new ProjectSettings({}) });
  return (file) => {
    const overlays = repository.overlaysOf(file);
    if (overlays.length === 0) return undefined;
    return {
      isFragment: repository.roleOf(file) !== 'resource',
      overlays: overlays.map(({ name }) => name),
      patches: [...new Set(overlays.flatMap(({ node }) => patchesOf(node)))],
    };
  };
}

function patchesOf({ patches, children }: Node): Patch[] {
  return [...patches, ...children.flatMap(patchesOf)];
}
