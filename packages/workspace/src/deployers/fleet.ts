// A Fleet bundle of plain manifests lays the folders in overlays/ over them, for each target.
import { isObject, listAt, mapAt, textAt } from '@yurt-toolkit/core/model';
import { filesUnder, isManifestName } from '../file-system.js';
import { isKustomization } from '../overlays/graph.js';
import { basename, folderOf, join, relative } from '../paths.js';
import type { Checkout, Deployer, Deployment } from './deployer.js';

const patchEnding = /_patch(\.\w+)$/;

export const fleet: Deployer = {
  reads: isBundleFile,
  deployments: (files, checkout) => files.flatMap((file) => targetsIn(file, checkout)),
};

function isBundleFile(path: string): boolean {
  return /\/fleet\.ya?ml$/.test(path);
}

function targetsIn(file: string, checkout: Checkout): Deployment[] {
  const [bundle] = checkout.graph.files.documentsOf(file);
  const folder = folderOf(file);
  const own = manifestsUnder(folder, checkout);
  // A chart or a kustomization is built by its own tool.
  const hasOtherTool = own.some((path) => isKustomization(path) || basename(path) === 'Chart.yaml');
  if (bundle === undefined || hasOtherTool) return [];
  return listAt(bundle.value, ['targetCustomizations']).flatMap((target, index) => {
    const overlays = listAt(target, ['yaml', 'overlays']).map((name) =>
      join(folder, 'overlays', String(name)),
    );
    if (overlays.length === 0) return [];
    const place = { document: bundle.document, path: ['targetCustomizations', index] };
    return {
      node: checkout.graph.generate(file, folder, place, layered(folder, overlays, checkout)),
    };
  });
}

/** A file of an overlay replaces the one of its name, and NAME_patch.yaml changes NAME.yaml. */
function layered(
  bundle: string,
  overlays: readonly string[],
  checkout: Checkout,
): Record<string, unknown> {
  const objectIn = (path: string): unknown => checkout.graph.files.documentsOf(path)[0]?.value;
  const byName = new Map<string, { path: string; patches: string[] }>();
  for (const layer of [bundle, ...overlays]) {
    for (const path of manifestsUnder(layer, checkout)) {
      const name = relative(layer, path);
      if (patchEnding.test(name)) byName.get(name.replace(patchEnding, '$1'))?.patches.push(path);
      else if (checkout.graph.files.textOf(path).includes('apiVersion'))
        byName.set(name, { path, patches: [] });
    }
  }
  return {
    resources: [...byName.values()].map(({ path }) => relative(bundle, path)),
    patches: [...byName.values()].flatMap(({ path, patches }) => {
      const target = {
        kind: textAt(objectIn(path), ['kind']),
        name: textAt(objectIn(path), ['metadata', 'name']),
      };
      return patches.map((patch) => ({
        path: relative(bundle, patch),
        patch: withIdentity(objectIn(patch), objectIn(path)),
        target,
      }));
    }),
  };
}

/** Fleet finds the object by the file's name, but kustomize wants a merge patch to name it too. */
function withIdentity(patch: unknown, object: unknown): string | undefined {
  if (!isObject(patch)) return undefined;
  const { apiVersion, kind } = mapAt(object, []);
  const metadata = { name: textAt(object, ['metadata', 'name']), ...mapAt(patch, ['metadata']) };
  return JSON.stringify({ apiVersion, kind, ...patch, metadata });
}

function manifestsUnder(top: string, { graph }: Checkout): string[] {
  const skips = (folder: string): boolean =>
    folder === join(top, 'overlays') || basename(folder).startsWith('.');
  return filesUnder(graph.fileSystem, top, skips).filter(
    (path) => isManifestName(path) && !isBundleFile(path),
  );
}
