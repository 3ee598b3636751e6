// Flux's own Kustomization objects, which deploy a folder and may patch it on the way.
import type { Written } from '@yurt-toolkit/core/engine';
import { mapAt, textAt } from '@yurt-toolkit/core/model';
import { filesUnder, type FileSystem } from '../file-system.js';
import { isKustomization, kustomizationIn, Node } from '../overlays/graph.js';
import { folderOf, isWithin, lineage, relative, resolve } from '../paths.js';
import type { Deployer } from './deployer.js';

const group = 'kustomize.toolkit.fluxcd.io/';
const changes = [
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'components',
  'images',
  'namePrefix',
  'nameSuffix',
];

export const flux: Deployer = {
  reads: (_, text) => text.includes(group),
  buildsIn: (file, graph, top) =>
    graph.files.documentsOf(file).flatMap((written) => {
      const { fileSystem } = graph;
      const folder = deployedFolder(written, file, top, fileSystem);
      if (folder === undefined) return [];
      const spec = mapAt(written.value, ['spec']);
      const own = changes.filter((key) => key in spec).map((key) => [key, spec[key]] as const);
      if (own.length === 0) return graph.nodeAt(folder) ?? [];
      const fields = {
        ...Object.fromEntries(own),
        namespace: spec.targetNamespace,
        resources: resourcesUnder(folder, fileSystem).map((path) => relative(folder, path) || '.'),
      };
      return new Node(graph, file, folder, { document: written.document, path: ['spec'] }, fields);
    }),
};

/** `spec.path` counts from the top of Flux's source, which is some folder above the file. */
function deployedFolder(
  { value }: Written,
  file: string,
  top: string,
  fileSystem: FileSystem,
): string | undefined {
  const path = textAt(value, ['spec', 'path']);
  if (!textAt(value, ['apiVersion'])?.startsWith(group) || path === undefined) return undefined;
  const found = lineage(folderOf(file))
    .filter((source) => isWithin(top, source))
    .map((source) => resolve(source, `./${path}`))
    .findLast((folder) => fileSystem.typeOf(folder) === 'folder');
  // An object that deploys its own folder is Flux's bootstrap.
  return found === undefined || isWithin(found, file) ? undefined : found;
}

/** Without a kustomization, Flux takes every manifest and kustomization below. */
function resourcesUnder(top: string, fileSystem: FileSystem): string[] {
  const isKustomized = (path: string): boolean => !!kustomizationIn(folderOf(path), fileSystem);
  return filesUnder(fileSystem, top, isKustomized).flatMap((path) => {
    if (isKustomization(path)) return folderOf(path);
    return /\.ya?ml$/.test(path) && !path.endsWith('/.yurt.yaml') && !isKustomized(path)
      ? path
      : [];
  });
}
