// For each target, Fleet builds a kustomization of the bundle, or lays the folders in overlays/
// over its plain manifests.
import { noVariables, within } from '@yurt-toolkit/core/engine';
import {
  isObject,
  listAt,
  mapAt,
  type Place,
  quote,
  textAt,
  valueAt,
} from '@yurt-toolkit/core/model';
import { filesUnder, isManifestName } from '../file-system.js';
import { type Node, nodesIn } from '../overlays/graph.js';
import { referencesIn } from '../overlays/references.js';
import type { PlacedFinding } from '../overlays/placed-finding.js';
import { basename, folderOf, isWithin, join, lineage, relative } from '../paths.js';
import { holdsResources, matchesGlob } from './checkout.js';
import type { Checkout, Deployer, Deployment } from './deployer.js';
import { knownNamespace } from './fields.js';

const patchEnding = /_patch(\.\w+)$/;

/** The options at the top of fleet.yaml, or those of a target. */
interface Options {
  readonly place: Place;
  readonly value: unknown;
}

interface Target {
  /** The bundle's fleet.yaml. */
  readonly file: string;
  readonly place: Place;
  /** The bundle's, and then its own. */
  readonly options: readonly Options[];
}

export const fleet: Deployer = {
  reads: isBundleFile,
  deployments: (files, checkout) =>
    files
      .flatMap((file) => targetsIn(file, checkout))
      .map((deployment) => ({ ...deployment, variables: noVariables })),
};

function isBundleFile(path: string): boolean {
  return /\/fleet\.ya?ml$/.test(path);
}

function targetsIn(file: string, checkout: Checkout): Deployment[] {
  const [written] = checkout.graph.files.documentsOf(file);
  // A manifest may have this name too.
  if (!isObject(written?.value) || written.value.kind) return [];
  const bundle = { place: { document: written.document, path: [] }, value: written.value };
  const targets = ['targets', 'targetCustomizations'].flatMap((key) =>
    listAt(bundle.value, [key])
      .map((value, index) => ({ place: within(bundle.place, key, index), value }))
      .filter(({ value }) => valueAt(value, ['doNotDeploy']) !== true),
  );
  return (targets.length > 0 ? targets : [bundle]).flatMap((target) => {
    const options = [...new Set([bundle, target])];
    const namespace = namespaceIn(options);
    const deployments = deploymentsOf({ file, place: target.place, options }, checkout);
    return deployments.map((one) => ({ ...one, namespace }));
  });
}

function namespaceIn(options: readonly Options[]): string | undefined {
  const last = (key: string): string | undefined =>
    options.map(({ value }) => textAt(value, [key])).findLast(Boolean);
  return knownNamespace(last('namespace') ?? last('defaultNamespace'));
}

function deploymentsOf(target: Target, checkout: Checkout): Deployment[] {
  const { file, options } = target;
  const { graph } = checkout;
  const bundle = folderOf(file);
  const hasChart =
    !!graph.fileSystem.typeOf(join(bundle, 'Chart.yaml')) ||
    options.some(
      ({ value }) => textAt(value, ['helm', 'chart']) ?? textAt(value, ['helm', 'repo']),
    );
  const chooser = options.findLast(({ value }) => textAt(value, ['kustomize', 'dir']));
  const dir = textAt(chooser?.value, ['kustomize', 'dir']) ?? '.';
  const node = graph.nodeAt(join(bundle, dir));
  if (node && hasChart) return [{ node, obstacle: 'Fleet runs it on the output of a Helm chart' }];
  if (node) return [{ node, findings: outOfReach(node, bundle) }];
  if (hasChart) return [];
  if (chooser === undefined) return layered(target, checkout);

  const at = within(chooser.place, 'kustomize', 'dir');
  const message = `${quote(dir)} has no kustomization.yaml, so Fleet builds nothing there. Correct the path.`;
  const missing = graph.assemble(file, join(bundle, dir), at, {
    resources: ['kustomization.yaml'],
  });
  return [
    { node: missing, isPlain: true, findings: [{ rule: 'build-fails', place: at, message }] },
  ];
}

/** Fleet has only the bundle's files, and lets a kustomization read only those in its own folder. */
function outOfReach(top: Node, bundle: string): PlacedFinding[] {
  return nodesIn(top)
    .filter(({ folder }) => isWithin(bundle, folder))
    .flatMap((node) =>
      referencesIn(node).flatMap(({ written, file, isFolder, place }) => {
        if (file === undefined || isWithin(isFolder ? bundle : node.folder, file)) return [];
        const message = `${quote(written)} is outside the ${isFolder ? 'bundle' : "kustomization's folder"}, so Fleet cannot read it. Move it inside.`;
        return { rule: 'build-fails' as const, place, message };
      }),
    );
}

/** A file of an overlay replaces the one of its name, and NAME_patch.yaml changes NAME.yaml. */
function layered({ file, place, options }: Target, checkout: Checkout): Deployment[] {
  const { graph } = checkout;
  const bundle = folderOf(file);
  const all = filesOf(bundle, checkout);
  const overlays = join(bundle, 'overlays');
  const byName = new Map<string, { path: string; patches: string[] }>();
  const findings: PlacedFinding[] = [];
  for (const path of all.filter((one) => !isWithin(overlays, one))) {
    byName.set(relative(bundle, path), { path, patches: [] });
  }
  for (const { folder, at } of overlaysIn(options, overlays)) {
    if (!graph.fileSystem.typeOf(folder)) {
      const message = `The bundle has no folder ${quote(relative(bundle, folder))}, so this overlay changes nothing. Correct its name.`;
      findings.push({ rule: 'patch-matches-nothing', place: at, message });
    }
    for (const path of all.filter((one) => isWithin(folder, one))) {
      const name = relative(folder, path).replace(patchEnding, '$1');
      const base = byName.get(name);
      if (!patchEnding.test(path)) byName.set(name, { path, patches: [] });
      else if (base) base.patches.push(path);
      else {
        const message = `The bundle has no ${quote(name)} for ${quote(relative(bundle, path))} to patch, so Fleet deploys nothing. Rename or remove the patch.`;
        findings.push({ rule: 'build-fails', place: at, message });
      }
    }
  }

  const taken = [...byName.values()].filter(({ path }) => holdsResources(path, checkout));
  const patches = taken.flatMap(({ path, patches: own }) =>
    own.map((patch) => patchEntry(patch, path, bundle, checkout)),
  );
  const resources = taken.map(({ path }) => relative(bundle, path));
  const node = graph.assemble(file, bundle, place, { resources, patches });
  // A patch that no target uses is still no manifest.
  for (const path of all.filter((one) => isWithin(overlays, one) && patchEnding.test(one))) {
    if (!node.uses.has(path)) node.uses.set(path, 'data');
  }
  return [{ node, findings, isPlain: patches.length === 0 }];
}

/** A target's overlays come after those of the whole bundle. */
function overlaysIn(options: readonly Options[], top: string): { folder: string; at: Place }[] {
  return options.flatMap(({ value, place }) =>
    listAt(value, ['yaml', 'overlays']).map((name, index) => ({
      folder: join(top, String(name)),
      at: within(place, 'yaml', 'overlays', index),
    })),
  );
}

/** Fleet finds the object by the file's name, but kustomize wants a merge patch to name it too. */
function patchEntry(path: string, base: string, bundle: string, { graph }: Checkout): object {
  const [patch, object] = [path, base].map((one) => graph.files.documentsOf(one)[0]?.value);
  const { apiVersion, kind } = mapAt(object, []);
  const name = textAt(object, ['metadata', 'name']);
  const metadata = { name, ...mapAt(patch, ['metadata']) };
  return {
    path: relative(bundle, path),
    patch: JSON.stringify(isObject(patch) ? { apiVersion, kind, ...patch, metadata } : patch),
    target: { kind, name },
  };
}

/** Without hidden files, those of `.fleetignore`, Helm's templates, and other bundles and charts. */
function filesOf(bundle: string, { graph: { fileSystem, files } }: Checkout): string[] {
  const isIgnored = (path: string): boolean =>
    basename(path).startsWith('.') ||
    lineage(folderOf(path))
      .filter((folder) => isWithin(bundle, folder))
      .flatMap((folder) => files.textOf(join(folder, '.fleetignore')).match(/^[^#\s].*/gm) ?? [])
      .some((line) => matchesGlob(line.trim().replace(/\/\*$/, ''), basename(path), '[^/]*'));
  const isApart = (folder: string): boolean =>
    folder === join(bundle, 'templates') ||
    ['fleet.yaml', 'fleet.yml', 'Chart.yaml'].some((name) => fileSystem.typeOf(join(folder, name)));
  return filesUnder(fileSystem, bundle, (folder) => isIgnored(folder) || isApart(folder)).filter(
    (path) => isManifestName(path) && !isBundleFile(path) && !isIgnored(path),
  );
}
