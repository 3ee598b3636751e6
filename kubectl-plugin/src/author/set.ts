import type { Setting } from '@yurt-toolkit/core/author';
import { UserError } from '@yurt-toolkit/core/model';
import type { ExitStatus } from '../cli/exit-status.js';
import { refuseConnectionFlags } from '../definitions/cluster-options.js';
import type { SetOptions } from '../definitions/set.js';
import { readSelector } from './flags.js';
import { setInFiles } from './set-in-files.js';
import { readSubject } from './subject.js';

/** `words` name the set, as `KIND/NAME` or `KIND NAME`. With `-f` there may be none. */
export async function runSet(
  words: readonly string[],
  settings: readonly Setting[],
  options: SetOptions,
): Promise<ExitStatus> {
  // An empty variable in a script must not turn a change of some pools into one of all.
  if (options.pool?.length === 0 || options.selector?.trim() === '') {
    throw new UserError('--pool or --selector is empty. To change all pools, leave it out.');
  }
  const request = { settings, pools: options.pool, selector: readSelector(options.selector) };
  const subject = words.length > 0 ? readSubject(words.join('/')) : undefined;
  if (options.filename) {
    refuseConnectionFlags(options, 'To edit the cluster, leave out -f.');
    return setInFiles(subject, request, options);
  }
  if (subject === undefined) {
    throw new UserError('Name the set: its file with -f, or "yurtappset/NAME" on the cluster.');
  }
  const { setOnCluster } = await import('./set-on-cluster.js');
  return setOnCluster(subject, request, options);
}
