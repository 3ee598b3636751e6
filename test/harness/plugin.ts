import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { type Outcome, run, type RunOptions } from './process.js';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));
export const pluginFile = join(projectRoot, 'dist', 'kubectl-yurt.cjs');

/** Runs the built `kubectl yurt`, by default in the project's root. */
export function yurt(args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
  const env = { FORCE_COLOR: undefined, NO_COLOR: undefined, ...options.env };
  return run(process.execPath, [pluginFile, ...args], { cwd: projectRoot, ...options, env });
}

/** A new folder that holds the given files, and is removed when the running test ends. */
export function folderWith(files: Record<string, string | Buffer> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'yurt-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
