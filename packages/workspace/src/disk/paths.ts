import { isAbsolute, relative, resolve, sep } from 'node:path';

/** A path as the model takes it. Windows spells a drive letter in either case. */
export function absolutePath(path: string): string {
  return resolve(path)
    .replaceAll(sep, '/')
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** The path from `folder` to `path`, with forward slashes on every system. */
export function portablePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** How messages and reports name a file: from the working folder, unless given from the root. */
export function displayPath(path: string): string {
  const fromHere = portablePath('.', path) || '.';
  const isFarAway = isAbsolute(path) && fromHere.startsWith('../');
  return isFarAway ? absolutePath(path) : fromHere;
}
