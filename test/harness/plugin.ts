import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { type Outcome, run, type RunOptions } from './process.js';
import { Resident } from './resident.js';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));
export const pluginFile = join(projectRoot, 'dist', 'kubectl-yurt.cjs');
export const pluginBundle = join(projectRoot, 'dist', 'bundles', 'kubectl-yurt.cjs');

const idleResidents: Resident[] = [];

/**
 * Runs the built `kubectl yurt`, by default in the project's root. Starting a process would take
 * most of the time, so one is reused unless the run needs its own.
 */
export async function yurt(args: readonly string[], given: RunOptions = {}): Promise<Outcome> {
  const env = { FORCE_COLOR: undefined, NO_COLOR: undefined, ...given.env };
  const options = { ...given, cwd: given.cwd ?? projectRoot, env };
  if (needsNewProcess(given)) {
    return run(process.execPath, [pluginFile, ...args], options);
  }
  const resident = idleResidents.pop() ?? new Resident(pluginBundle);
  const outcome = await resident.run(args, options);
  if (resident.canRunAgain) idleResidents.push(resident);
  return outcome;
}

function needsNewProcess({ timeout, env = {} }: RunOptions): boolean {
  const isReadAtStart = (name: string) => /^(NODE_.*|YURT_DEBUG|FORCE_COLOR)$/.test(name);
  const isAskedFor = Boolean(process.env.YURT_TEST_NEW_PROCESSES);
  return isAskedFor || timeout !== undefined || Object.keys(env).some(isReadAtStart);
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
