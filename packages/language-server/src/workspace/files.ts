// A "file" is an absolute path, or the URI of a document that has none, such as an untitled one.
import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export function fileOf(uri: string): string {
  try {
    // Windows clients spell a drive letter in either case.
    return resolve(fileURLToPath(uri)).replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  } catch {
    return uri;
  }
}

export function uriOfFile(file: string): string {
  return isOnDisk(file) ? pathToFileURL(file).href : file;
}

export function isOnDisk(file: string): boolean {
  return isAbsolute(file);
}
