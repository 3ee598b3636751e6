import type { Setting } from '@yurt-toolkit/core/author';
import { UserError } from '@yurt-toolkit/core/model';
import { readCount, readPair, readSelector } from '../author/flags.js';
import { setInFiles } from '../author/set-in-files.js';
import { readSubject } from '../author/subject.js';
import { refuseConnectionFlags } from '../definitions/cluster-options.js';
import type { SetOptions } from '../definitions/set.js';

export function setImage(args: string[], options: SetOptions): Promise<void> {
  const pairs = args.filter((word) => word.includes('='));
  if (pairs.length === 0) {
    throw new UserError('Say which container gets which image, as in "web=nginx:1.28".');
  }
  const images = pairs.map((pair) => readPair('CONTAINER=IMAGE', pair));
  const settings = images.map(([container, value]) => ({ container, value }));
  const subject = args.filter((word) => !pairs.includes(word));
  return runSet(subject, settings, options);
}

export function setReplicas(args: string[], options: SetOptions): Promise<void> {
  // A kind starts with a letter, so a first word that does not is the count.
  const place = /^\d/.test(args[0] ?? '') ? 0 : -1;
  const value = readCount('The number of replicas', args.at(place) ?? '');
  return runSet(args.toSpliced(place, 1), [{ value }], options);
}

/** `words` name the set, as `KIND/NAME` or `KIND NAME`. With `-f` there may be none. */
async function runSet(
  words: readonly string[],
  settings: readonly Setting[],
  options: SetOptions,
): Promise<void> {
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
  const { setOnCluster } = await import('../author/set-on-cluster.js');
  return setOnCluster(subject, request, options);
}
