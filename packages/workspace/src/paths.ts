import { isAbsolute, relative, resolve, sep } from 'node:path';

/** The path from `folder` to `path`, with forward slashes on every system. */
export function portablePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** How messages and reports name a file: from the working folder, unless given from the root. */
export function displayPath(path: string): string {
  const fromHere = portablePath('.', path) || '.';
  const isFarAway = isAbsolute(path) && fromHere.startsWith('../');
  return isFarAway ? resolve(path).replaceAll(sep, '/') : fromHere;
}

/** Whether an absolute path is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
