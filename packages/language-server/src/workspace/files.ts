// A "file" is an absolute path, or the URI of a document that has none, such as an untitled one.
import { dirname, isAbsolute, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { UserError } from '@yurt-toolkit/core/model';
import { readTextFile } from '@yurt-toolkit/workspace';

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

/** A document with no place on disk is a folder of its own. */
export function folderOf(file: string): string {
  return isOnDisk(file) ? dirname(file) : file;
}

/** The text of a file on disk. One that has vanished or cannot be read holds nothing. */
export function savedText(file: string): string {
  try {
    return readTextFile(file).text;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return '';
  }
}
