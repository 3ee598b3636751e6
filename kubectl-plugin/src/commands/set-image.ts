import { UserError } from '@yurt-toolkit/core/model';
import { readPair } from '../author/flags.js';
import { runSet } from '../author/set.js';
import type { ExitStatus } from '../cli/exit-status.js';
import type { SetOptions } from '../definitions/set.js';

export function run(args: string[], options: SetOptions): Promise<ExitStatus> {
  const pairs = args.filter((word) => word.includes('='));
  if (pairs.length === 0) {
    throw new UserError('Say which container gets which image, as in "web=nginx:1.28".');
  }
  const images = pairs.map((pair) => readPair('CONTAINER=IMAGE', pair));
  const settings = images.map(([container, value]) => ({ container, value }));
  const subject = args.filter((word) => !pairs.includes(word));
  return runSet(subject, settings, options);
}
