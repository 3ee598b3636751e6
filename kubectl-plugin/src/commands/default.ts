import { applyDefaults } from '@yurt-toolkit/core/kinds';
import type { DefaultOptions } from '../definitions/default.js';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import { checkInput, openInput, usableResources } from '../input/index.js';
import { printObjects } from '../reporters/index.js';

export async function run(paths: string[], options: DefaultOptions): Promise<ExitStatus> {
  const entries = usableResources(await checkInput(await openInput(paths, options)));
  if (!Array.isArray(entries)) return entries;
  const defaulted = entries.map(({ resource, target }) => applyDefaults(resource, target));
  await printObjects(defaulted, options.output);
  return exitStatus.success;
}
