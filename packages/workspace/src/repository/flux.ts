// Flux's own Kustomization objects, which deploy a folder and may patch it on the way.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mapAt, textAt, type Written } from '@yurt-toolkit/core/engine';
import { isWithin, portablePath } from '../paths.js';
import { kustomizationIn, mentionsFluxObjects } from '../surroundings.js';
import { type Graph, Node } from './graph.js';
import { foldersUnder, manifestsIn } from './walk.js';

const changes = [
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'components',
  'images',
  'namePrefix',
  'nameSuffix',
];

/** What the Flux objects of a file deploy: a kustomization as it is, or one that Flux would write. */
export function deployedBy(file: string, top: string, graph: Graph): Node[] {
  if (!mentionsFluxObjects(graph.files.textOf(file))) return [];
  return graph.files.documentsOf(file).flatMap((written) => {
    const folder = folderOf(written, file, top);
    if (folder === undefined) return [];
    const spec = mapAt(written.value, 'spec');
    const own = changes.filter((key) => key in spec).map((key) => [key, spec[key]] as const);
    if (own.length === 0) return graph.nodeAt(folder) ?? [];
    const fields = {
      ...Object.fromEntries(own),
      namespace: spec.targetNamespace,
      resources: resourcesUnder(folder).map((path) => portablePath(folder, path) || '.'),
    };
    return new Node(graph, file, folder, { document: written.document, path: ['spec'] }, fields);
  });
}

/** `spec.path` counts from the top of Flux's source, which is some folder above the file. */
function folderOf({ value }: Written, file: string, top: string): string | undefined {
  const path = textAt(value, 'spec', 'path');
  const isFlux = textAt(value, 'apiVersion')?.startsWith('kustomize.toolkit.fluxcd.io/');
  if (!isFlux || path === undefined) return undefined;
  let found: string | undefined;
  for (let source = file; source !== top && isWithin(top, source); source = dirname(source)) {
    const folder = join(dirname(source), path, '.');
    if (existsSync(folder)) found = folder;
  }
  // An object that deploys its own folder is Flux's bootstrap.
  return found === undefined || isWithin(found, file) ? undefined : found;
}

/** Without a kustomization, Flux takes every manifest and kustomization below. */
function resourcesUnder(top: string): string[] {
  const isBelowKustomization = (folder: string): boolean => !!kustomizationIn(dirname(folder));
  return [...foldersUnder(top, isBelowKustomization)].flatMap(([folder]) =>
    kustomizationIn(folder) ? folder : manifestsIn(folder).filter((path) => /\.ya?ml$/.test(path)),
  );
}

/** Whether a node stands for a kustomization that exists only inside Flux. */
export function isFluxObject({ place }: Node): boolean {
  return place.path.length > 0;
}
