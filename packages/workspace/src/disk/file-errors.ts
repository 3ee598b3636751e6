import { UserError } from '@yurt-toolkit/core/model';
import { displayPath } from './paths.js';

const causes: Readonly<Record<string, string>> = {
  ENOENT: 'it does not exist. Check the path.',
  ENOTDIR: 'a part of its path is not a folder. Check the path.',
  EISDIR: 'it is a folder. Name a file.',
  EACCES: 'permission denied. Check the permissions of it and its folder.',
  EPERM: 'permission denied. Check the permissions of it and its folder.',
  ELOOP: 'it is a symbolic link that leads back to itself. Repair or remove the link.',
  EILSEQ: 'its name is not valid UTF-8. Rename it.',
  EROFS: 'its file system is read-only. Work on a copy.',
  ENOSPC: 'the disk is full. Free some space and try again.',
};

/** Words a failed system call for the user. Any other error is thrown on. */
export function fileError(action: 'read' | 'write', path: string, error: unknown): UserError {
  if (error instanceof UserError) return error;
  if (!(error instanceof Error && 'code' in error)) throw error;
  const code = error.code === 'ENOENT' && path.includes('\ufffd') ? 'EILSEQ' : String(error.code);
  const cause = causes[code] ?? `${error.message}.`;
  return new UserError(`Cannot ${action} ${displayPath(path)}: ${cause}`, { cause: error });
}
