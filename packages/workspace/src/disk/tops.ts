import { homedir, tmpdir } from 'node:os';
import { readIfPossible } from '@yurt-toolkit/core/engine';
import type { FileSystem } from '../file-system.js';
import { kustomizationIn } from '../overlays/graph.js';
import { folderOf, isWithin, join, lineage } from '../paths.js';
import type { ProjectFile } from '../project-file.js';
import { disk } from './file-system.js';
import { absolutePath } from './paths.js';

/** Outside Git, how far above a deployer's file the others are looked for. */
const levelsOutsideGit = 3;

/** The folders under which to look for whatever deploys some files, and some `kustomizations`. */
export function topsAround(
  files: readonly ProjectFile[],
  fileSystem: FileSystem = disk,
  kustomizations: readonly string[] = [],
): string[] {
  const folders = new Set([...files.map(({ path }) => folderOf(path)), ...kustomizations]);
  const tops = new Set<string>();
  const outsideGit = new Set<string>();
  for (const folder of folders) {
    const top = lineage(folder).find((one) => isTopOfRepository(one, fileSystem));
    if (top !== undefined) tops.add(top);
    else for (const above of lineage(folder)) outsideGit.add(above);
  }
  const deploying = [
    ...[...outsideGit].filter((folder) => kustomizationIn(folder, fileSystem)),
    ...files.flatMap(({ path, deployers }) => (deployers.length > 0 ? folderOf(path) : [])),
  ];
  for (const folder of deploying) if (outsideGit.has(folder)) tops.add(topOutsideGit(folder));
  return [...tops];
}

/** A guess that reads no other file. Flux or Argo CD may still take its folder, and patch it. */
export function seemsPlain(file: ProjectFile, fileSystem: FileSystem): boolean {
  const deploys = (folder: string): boolean =>
    kustomizationIn(folder, fileSystem) !== undefined ||
    ['fleet.yaml', 'fleet.yml'].some((name) => fileSystem.typeOf(join(folder, name)));
  const hasVariables = readIfPossible(file).includes('${');
  return (
    file.deployers.length === 0 && !hasVariables && !lineage(folderOf(file.path)).some(deploys)
  );
}

export function isTopOfRepository(folder: string, fileSystem: FileSystem = disk): boolean {
  return fileSystem.typeOf(join(folder, '.git')) !== undefined;
}

function topOutsideGit(folder: string): string {
  const shared = [homedir(), tmpdir()].map(absolutePath);
  const reachable = lineage(folder)
    .filter((one, level) => level <= levelsOutsideGit || one === absolutePath('.'))
    .filter((one) => !shared.some((other) => isWithin(one, other)));
  return reachable.at(-1) ?? folder;
}
