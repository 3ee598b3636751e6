// What several deployers ask of a repository.
import type { Written } from '@yurt-toolkit/core/engine';
import { textAt } from '@yurt-toolkit/core/model';
import { folderOf, isWithin, join, lineage, resolve } from '../paths.js';
import type { Checkout } from './deployer.js';

export interface FoundObject extends Written {
  readonly file: string;
}

export function objectsIn(
  files: readonly string[],
  { graph }: Checkout,
  group: string,
  kind: string,
): FoundObject[] {
  return files
    .flatMap((file) => graph.files.documentsOf(file).map((written) => ({ ...written, file })))
    .filter(({ value }) => isOfKind(value, group, kind));
}

export function isOfKind(value: unknown, group: string, kind: string): boolean {
  return textAt(value, ['kind']) === kind && textAt(value, ['apiVersion'])?.split('/')[0] === group;
}

/** A path counts from the top of the deployer's source, which is some folder above its object. */
export function folderAt(path: string, file: string, { top, graph }: Checkout): string | undefined {
  return lineage(folderOf(file))
    .filter((source) => isWithin(top, source))
    .map((source) => resolve(source, `./${path}`))
    .findLast((folder) => isWithin(top, folder) && graph.fileSystem.typeOf(folder) === 'folder');
}

/** Whether a URL is surely another repository's. Only names count, since forks and mirrors differ. */
export function isElsewhere(
  url: string,
  { top, graph }: Checkout,
  ownUrls: readonly string[] = [],
): boolean {
  const remotes =
    graph.files.textOf(join(top, '.git/config')).match(/(?<=^\s*url\s*=\s*)\S+/gm) ?? [];
  const names = [...remotes, ...ownUrls].map(repositoryName);
  return names.length > 0 && !url.includes('${') && !names.includes(repositoryName(url));
}

function repositoryName(url: string): string | undefined {
  return url
    .toLowerCase()
    .replace(/(\.git)?\/?$/, '')
    .split(/[/:]/)
    .at(-1);
}

/** Those of the fields that a map has. */
export function pick(
  map: Readonly<Record<string, unknown>>,
  keys: readonly string[],
): Record<string, unknown> {
  return Object.fromEntries(keys.flatMap((key) => (map[key] ? [[key, map[key]]] : [])));
}
