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
import { joinWords, UserError } from '@yurt-toolkit/core/model';
import { encodeLike } from './encoding.js';
import { fileError } from './file-errors.js';
import { displayPath } from './paths.js';
import { readTextFile } from './read.js';

const anyWriteBit = 0o222;

export interface Rewrite {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

/** Some files were replaced, and could not be put back. */
export class PartialWriteError extends UserError {}

/** A file's new text and its old one, each waiting in a temporary file beside it. */
interface Staged {
  readonly path: string;
  readonly next: string;
  readonly backup: string;
}

export function rewriteTextFile(path: string, before: string, after: string): void {
  rewriteTextFiles([{ path, before, after }]);
}

/**
 * Replaces the texts of all of the files or of none, provided that each still reads `before`. A file
 * keeps its encoding, byte order mark, mode and owner, and a symbolic link to it stays a link.
 */
export function rewriteTextFiles(rewrites: readonly Rewrite[]): void {
  const temporaries = new Set<string>();
  try {
    const staged = rewrites.map((rewrite) => stage(rewrite, temporaries));
    for (const [index, { path, next }] of staged.entries()) {
      try {
        renameSync(next, path);
      } catch (error) {
        putBack(staged.slice(0, index), temporaries);
        throw fileError('write', path, error);
      }
    }
  } finally {
    for (const temporary of temporaries) rmSync(temporary, { force: true });
  }
}

/** Does all that is likely to fail, and changes no file yet. */
function stage({ path, before, after }: Rewrite, temporaries: Set<string>): Staged {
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
    const real = realpathSync(path);
    const beside = (text: string): string => {
      const temporary = join(dirname(real), `.yurt-${crypto.randomUUID()}.tmp`);
      temporaries.add(temporary);
      writeLike(stats, temporary, encodeLike(current, text, name));
      return temporary;
    };
    return { path: real, next: beside(after), backup: beside(before) };
  } catch (error) {
    throw fileError('write', path, error);
  }
}

/** A backup that cannot be put back is kept, and named. */
function putBack(replaced: readonly Staged[], temporaries: Set<string>): void {
  const stuck: string[] = [];
  for (const { path, backup } of replaced) {
    try {
      renameSync(backup, path);
    } catch {
      temporaries.delete(backup);
      stuck.push(`${displayPath(backup)} to ${displayPath(path)}`);
    }
  }
  if (stuck.length === 0) return;
  throw new PartialWriteError(
    `Only some of the files could be rewritten, and that could not be undone. To undo it, move ${joinWords(stuck, 'and')}.`,
  );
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
