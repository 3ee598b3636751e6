// What several deployers ask of a repository.
import type { Written } from '@yurt-toolkit/core/engine';
import { type Place, quote, textAt } from '@yurt-toolkit/core/model';
import { isKustomization } from '../overlays/graph.js';
import { folderOf, isWithin, join, lineage, resolve } from '../paths.js';
import type { Checkout, Deployment } from './deployer.js';

export interface FoundObject extends Written {
  readonly file: string;
}

/** A fork, and any URL where the repository's own is not known, is `perhaps`. */
export type IsOurs = 'yes' | 'perhaps' | 'no';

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

/** For a deployer that passes over the other files of a folder. */
export function holdsResources(path: string, { graph }: Checkout): boolean {
  return !isKustomization(path) && graph.files.textOf(path).includes('apiVersion');
}

/** A path counts from the top of the deployer's source, which is some folder above its object. */
export function folderAt(path: string, file: string, { top, graph }: Checkout): string | undefined {
  return lineage(folderOf(file))
    .filter((source) => isWithin(top, source))
    .map((source) => resolve(source, `./${path}`))
    .findLast((folder) => isWithin(top, folder) && graph.fileSystem.typeOf(folder) === 'folder');
}

/** For a path that leads nowhere. Outside Git, its folder may lie above what is searched. */
export function missingFolder(
  path: string,
  file: string,
  place: Place,
  { top, graph }: Checkout,
): Deployment[] {
  if (!graph.fileSystem.typeOf(join(top, '.git')) || path.includes('${')) return [];
  const message = `This repository has no folder ${quote(path)}, so nothing is deployed. Correct the path.`;
  const node = graph.assemble(file, join(top, path), place, { resources: ['.'] });
  return [{ node, isPlain: true, findings: [{ rule: 'build-fails', place, message }] }];
}

/**
 * Tells which of a deployer's `urls` are this repository. Hosts do not count, since mirrors differ.
 * Another owner's repository of the same name may be its origin, unless some URL names the fork.
 */
export function urlJudge(
  urls: readonly string[],
  checkout: Checkout,
  ownUrls: readonly string[] = [],
): (url: string) => IsOurs {
  const own = [...remotesOf(checkout), ...ownUrls].map(ownerAndName);
  const isOwn = (url: string): boolean =>
    own.some((one) => one.join() === ownerAndName(url).join());
  const mayBeFork = !urls.some(isOwn);
  return (url) => {
    if (own.length === 0 || /\$\{|\{\{/.test(url)) return 'perhaps';
    if (isOwn(url)) return 'yes';
    return mayBeFork && own.some(([, name]) => name === ownerAndName(url)[1]) ? 'perhaps' : 'no';
  };
}

/** In a linked worktree, `.git` is a file that names a folder inside the main one. */
function remotesOf({ top, graph: { files } }: Checkout): string[] {
  const linked = /^gitdir: (.*?)(\/worktrees\/[^/]+)?$/.exec(
    files.textOf(join(top, '.git')).trim(),
  );
  const config = files.textOf(resolve(top, linked?.[1] ?? '.git', 'config'));
  return config
    .split(/^\s*\[/m)
    .filter((section) => section.startsWith('remote'))
    .flatMap((section) => /^\s*url\s*=\s*(\S+)/m.exec(section)?.[1] ?? []);
}

function ownerAndName(url: string): string[] {
  const steps = url
    .toLowerCase()
    .replace(/(\.git)?\/?$/, '')
    .split(/[/:]/);
  // Azure DevOps has this step over HTTPS, and not over SSH.
  return steps.filter((step) => step !== '_git').slice(-2);
}

/** `star` is the pattern for `*`, which in some tools also matches a slash. */
export function matchesGlob(glob: string, path: string, star: '.*' | '[^/]*'): boolean {
  const translate = (text: string): string =>
    text.replace(/\*+|\{[^{}]*\}|\[[\w^-]+\]|\W/g, (part) => {
      if (part.startsWith('*')) return star;
      if (part.length === 1) return part === '?' ? '.' : `\\${part}`;
      if (part.startsWith('[')) return part;
      return `(?:${part.slice(1, -1).split(',').map(translate).join('|')})`;
    });
  try {
    return new RegExp(`^${translate(glob)}$`).test(path);
  } catch {
    // As in the deployers, a range such as [z-a] matches nothing.
    return false;
  }
}
