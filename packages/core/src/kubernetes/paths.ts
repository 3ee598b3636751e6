import { quote } from '../model/index.js';
import type { Site } from './site.js';

export function checkNoBackstep(path: string, site: Site): boolean {
  if (!/(^|\/)\.\.(\/|$)/.test(path)) return true;
  site.report(
    'invalid-path',
    `The path ${quote(path)} climbs up with "..". Write it without that step.`,
  );
  return false;
}

/** Checks an optional path that must stay inside the folder that it starts from. */
export function checkRelativePath(path: string | undefined, site: Site): boolean {
  if (!path) return true;
  if (!path.startsWith('/')) return checkNoBackstep(path, site);
  const message = `${quote(site.field)} must be a relative path, and ${quote(path)} is absolute. Remove the leading "/".`;
  site.report('invalid-path', message);
  return false;
}

/** Checks the required path of a file that the kubelet writes into a volume. */
export function checkFilePath(path: string | undefined, site: Site): void {
  if (!path) site.missing('Name the file to create in the volume.');
  else if (checkRelativePath(path, site) && path.startsWith('..')) {
    const message = `The path ${quote(path)} starts with "..", which the kubelet keeps for itself. Choose another name.`;
    site.report('invalid-path', message);
  }
}
