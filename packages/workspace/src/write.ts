import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '@yurt-toolkit/core/model';
import { encodeLike } from './encoding.js';
import { fileError } from './file-errors.js';
import { displayPath } from './paths.js';
import { readTextFile } from './read.js';

const anyWriteBit = 0o222;

/**
 * Replaces a file's text, all or nothing, provided that it still reads `before`. The file keeps its
 * encoding, byte order mark, mode and owner, and a symbolic link to it stays a link.
 */
export function rewriteTextFile(path: string, before: string, after: string): void {
  const name = displayPath(path);
  const refusal = (cause: string): UserError => new UserError(`Cannot rewrite ${name}: ${cause}`);
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw refusal('it is not a regular file. Pass it on stdin instead.');
    // Renaming over a file needs no permission on it, and root passes any access check.
    if ((stats.mode & anyWriteBit) === 0) throw refusal('it is read-only. Make it writable first.');
    accessSync(path, constants.W_OK);
    const current = readTextFile(path, name);
    if (current.text !== before) throw refusal('it has just been changed. Run the command again.');
    replaceAtomically(realpathSync(path), encodeLike(current, after, name), stats);
  } catch (error) {
    throw fileError('write', path, error);
  }
}

function replaceAtomically(path: string, bytes: Buffer, original: Stats): void {
  const temporary = join(dirname(path), `.yurt-${crypto.randomUUID()}.tmp`);
  try {
    writeLike(original, temporary, bytes);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function writeLike(original: Stats, path: string, bytes: Buffer): void {
  const file = openSync(path, 'wx', 0o600);
  try {
    writeFileSync(file, bytes);
    const { uid, gid } = fstatSync(file);
    if (uid !== original.uid || gid !== original.gid) keepOwner(file, original);
    fchmodSync(file, original.mode);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

function keepOwner(file: number, { uid, gid }: Stats): void {
  try {
    fchownSync(file, uid, gid);
  } catch {
    // Only root may give a file away. Anyone else comes to own it, as with any editor.
  }
}
