import { spawnSync } from 'node:child_process';
import { absolutePath } from './paths.js';

/** What Git prints. Undefined if it fails or is not installed. */
export function git(folder: string, args: readonly string[], input?: string): Buffer | undefined {
  // A repository's own configuration could name a program as its monitor.
  const flags = ['-C', absolutePath(folder), '-c', 'core.fsmonitor='];
  const { status, stdout } = spawnSync('git', [...flags, ...args], {
    // Windows looks for a program in the working folder first, and that may be the repository.
    cwd: process.platform === 'win32' ? process.env.SystemRoot : undefined,
    // A partial clone would go to the network for what it lacks.
    env: { ...process.env, GIT_NO_LAZY_FETCH: '1' },
    input,
    maxBuffer: Infinity,
    windowsHide: true,
  });
  return status === 0 ? stdout : undefined;
}
