import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { bin } from '../../package.json';
import { projectRoot } from './plugin.js';
import { run } from './process.js';

/** Does what `npm run package:binary` does after its build, into the given folder. */
export async function packageBinary(folder: string, downloadUrl?: string): Promise<void> {
  const args = ['--import', 'tsx', 'scripts/binary/package.ts', folder];
  const env = { YURT_DOWNLOAD_URL: downloadUrl };
  const { status, stderr } = await run(process.execPath, args, { cwd: projectRoot, env });
  if (status !== 0) throw new Error(`The executable was not built:\n${stderr}`);
}

/** Gives the executable all its names in a new folder, as docs/installing.md does. */
export function linkNames(executable: string, folder: string): void {
  mkdirSync(folder);
  for (const name of Object.keys(bin)) symlinkSync(executable, join(folder, name));
}
