// One side of an offline diff.
import { dirname } from 'node:path';
import { analyseFile, type DocumentAnalysis, type PlacedObject } from '@yurt-toolkit/core/engine';
import { isObject, UserError, valueAt } from '@yurt-toolkit/core/model';
import {
  folderOf,
  isKustomization,
  isWithin,
  kustomizationIn,
  lineage,
  type SettingsReader,
} from '@yurt-toolkit/workspace';
import { absolutePath, disk, portablePath } from '@yurt-toolkit/workspace/disk';
import type { DiffOptions } from '../definitions/diff.js';
import { type Input, type InputEnvironment, openInput } from '../input/index.js';

export interface Site {
  /** The way to its folder from the paths that were given, which two checkouts have in common. */
  readonly name: string;
  /** Absolute: its kustomization, or its first file. */
  readonly file: string;
  readonly environment: InputEnvironment;
  readonly documents: readonly DocumentAnalysis[];
}

export interface Snapshot {
  readonly input: Input;
  /** The folder that holds all the paths that were given. */
  readonly root: string;
  readonly sites: readonly Site[];
  /** Why files or documents could not be read. */
  readonly failures: readonly string[];
}

export interface Occurrence {
  readonly site: Site;
  readonly object: PlacedObject;
}

export async function takeSnapshot(
  paths: readonly string[],
  options: DiffOptions,
  readSettings?: SettingsReader,
): Promise<Snapshot> {
  const { recursive = false, namespace } = options;
  const all = [...(options.filename ?? []), ...paths].map((path) =>
    isKustomization(path) ? dirname(path) : path,
  );
  const isOverlay = (path: string): boolean =>
    !recursive && kustomizationIn(absolutePath(path), disk) !== undefined;
  const kustomize = [...(options.kustomize ?? []), ...all.filter(isOverlay)];
  const filename = all.filter((path) => !isOverlay(path));
  // A file that is named stands for itself, like the old version that it is compared with.
  const asRepository = recursive && filename.some(isFolder);
  const request = { ...options, filename, kustomize };
  const input = await openInput([], request, {
    asRepository,
    readSettings,
    detected: { namespace },
  });

  const root = commonFolder([...filename, ...kustomize]);
  const failures = [...input.failures];
  const nameOfSite = siteNamer(root, input.environments);
  const sites = input.environments.map((environment) => ({
    name: nameOfSite(environment),
    file: firstFileOf(environment),
    environment,
    documents: environment.outcome?.build?.documents ?? documentsOf(environment, failures),
  }));
  return { input, root, sites, failures };
}

function firstFileOf({ outcome, files, folder }: InputEnvironment): string {
  return outcome?.overlay.node.file ?? files[0]?.path ?? folder;
}

/** Environments that share a folder go by their files, and those that share a file are numbered. */
function siteNamer(
  root: string,
  all: readonly InputEnvironment[],
): (environment: InputEnvironment) => string {
  const uses = new Map<string, number>();
  const use = (path: string): number => {
    const amount = (uses.get(path) ?? 0) + 1;
    uses.set(path, amount);
    return amount;
  };
  for (const { folder } of all) use(folder);
  return (environment) => {
    if (uses.get(environment.folder) === 1) return portablePath(root, environment.folder) || '.';
    const file = firstFileOf(environment);
    const place = use(file);
    return portablePath(root, file) + (place > 1 ? ` (${place})` : '');
  };
}

function isFolder(path: string): boolean {
  return disk.typeOf(path) === 'folder';
}

function commonFolder(paths: readonly string[]): string {
  const folders = paths.map(absolutePath).map((path) => (isFolder(path) ? path : folderOf(path)));
  const [first = absolutePath('.')] = folders;
  return lineage(first).find((above) => folders.every((one) => isWithin(above, one))) ?? first;
}

function documentsOf({ sources }: InputEnvironment, failures: string[]): DocumentAnalysis[] {
  return sources.flatMap((source) => {
    try {
      const file = analyseFile(source.file, source.read(), source.settings);
      for (const failure of file.failures) failures.push(failure);
      return file.documents;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      failures.push(error.message);
      return [];
    }
  });
}

/** The hash that kustomize adds to a generated name. */
const generatedSuffix = /-[245-9bcdfghkmt]{10}$/;

/** Such as `ConfigMap shops/settings`. Undefined for what is no Kubernetes object. */
export function nameOf({ resource, value }: PlacedObject): string | undefined {
  const object = resource ?? value;
  const [kind, metadata] = [valueAt(object, ['kind']), valueAt(object, ['metadata'])];
  if (typeof kind !== 'string' || !isObject(metadata)) return undefined;
  const { name, namespace } = metadata;
  // A kustomization is never applied, and may hold a Secret's values.
  const isKustomizes = String(valueAt(object, ['apiVersion'])).startsWith('kustomize.config.');
  if (typeof name !== 'string' || isKustomizes) return undefined;
  return `${kind} ${typeof namespace === 'string' && namespace ? `${namespace}/` : ''}${name}`;
}

/** What an object keeps from one version to the next. */
export function identityOf(object: PlacedObject): string | undefined {
  const { definition, resource } = object;
  const isGlobal = definition?.namespaced === false && resource !== undefined;
  const name = isGlobal ? `${resource.kind} ${resource.metadata.name ?? ''}` : nameOf(object);
  const lasting = name?.replace(' default/', ' ');
  if (lasting === undefined || object.ours) return lasting;
  // Other projects have kinds of the same names as OpenYurt's.
  return `other ${/^(ConfigMap|Secret) /.test(lasting) ? lasting.replace(generatedSuffix, '') : lasting}`;
}
