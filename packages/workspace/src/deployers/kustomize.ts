import { isKustomization } from '../overlays/graph.js';
import { folderOf } from '../paths.js';
import type { Deployer } from './deployer.js';

/** `kubectl apply -k`, on each kustomization that nothing else uses. */
export const kustomize: Deployer = {
  reads: isKustomization,
  deployments: (files, { graph }) =>
    files.flatMap((file) => graph.nodeAt(folderOf(file)) ?? []).map((node) => ({ node })),
  takesTheRest: true,
};
