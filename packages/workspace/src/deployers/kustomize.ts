import { isKustomization } from '../overlays/graph.js';
import { folderOf } from '../paths.js';
import type { Deployer } from './deployer.js';

/** `kubectl apply -k`, on each kustomization that no other uses. */
export const kustomize: Deployer = {
  reads: isKustomization,
  buildsIn: (file, graph) => [graph.nodeAt(folderOf(file)) ?? []].flat(),
  onlyOutermost: true,
};
