import { readCount } from '../author/flags.js';
import { runSet } from '../author/set.js';
import type { ExitStatus } from '../cli/exit-status.js';
import type { SetOptions } from '../definitions/set.js';

export function run(args: string[], options: SetOptions): Promise<ExitStatus> {
  // A kind starts with a letter, so a first word that does not is the count.
  const place = /^\d/.test(args[0] ?? '') ? 0 : -1;
  const value = readCount('The number of replicas', args.at(place) ?? '');
  return runSet(args.toSpliced(place, 1), [{ value }], options);
}
