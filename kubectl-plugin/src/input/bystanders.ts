// The rest of the repository in a run of single files, whose overlays get the same NodePools from
// it as in a run of the whole.
import { resolve } from 'node:path';
import {
  isTopOfRepository,
  isWithin,
  type Member,
  type ProjectSettings,
  usesPools,
} from '@yurt-toolkit/workspace';
import { buildOverlays, type Overlay, type Repository } from '@yurt-toolkit/workspace/repository';
import { InputMember } from './member.js';

/** `taken` has the plain files and the kustomizations that are in the run. */
export async function bystandersIn(
  repository: Repository,
  taken: readonly string[],
  settings: ProjectSettings,
): Promise<Member[]> {
  const { files, tops } = repository;
  const inRun = new Set(taken.map((path) => resolve(path)));
  // Outside Git, what lies beyond the working folder may be another project.
  const areas = [...tops.filter(isTopOfRepository), resolve()];
  const isWanted = (path: string): boolean =>
    !inRun.has(path) && areas.some((area) => isWithin(area, path));

  const { manifests, overlays } = repository.contents();
  const plain = manifests.filter(isWanted).map((path) => {
    const read = (): string => files.textOf(path);
    return new InputMember(path, { file: path, settings: settings.forFile(path), read });
  });

  const others = overlays.filter(({ node }) => isWanted(node.file));
  // An overlay with workloads keeps its pools to itself, so it need not be built.
  const sharing = others.filter((one) => mentions(one, isAboutPools) && !mentions(one, usesPools));
  const built = new Map((await buildOverlays(sharing)).map((one) => [one.overlay, one]));
  const builds = others.map((overlay): Member => {
    const outcome = built.get(overlay);
    const member = new InputMember(overlay.node.file, outcome?.build?.output, { outcome });
    const { path, root, pools } = member;
    return { path, root, pools, isBuild: true, usesPools: mentions(overlay, usesPools) };
  });
  return [...plain, ...builds];
}

function isAboutPools(text: string): boolean {
  return text.includes('NodePool');
}

function mentions({ node, files }: Overlay, test: (text: string) => boolean): boolean {
  return [...node.uses].some(([path, use]) => use === 'resource' && test(files.textOf(path)));
}
