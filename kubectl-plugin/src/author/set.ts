import type { Setting } from '@yurt-toolkit/core/author';
import { quote, UserError } from '@yurt-toolkit/core/model';
import { definitions, type Kind } from '@yurt-toolkit/schemas';
import type { ExitStatus } from '../cli/exit-status.js';
import { refuseConnectionFlags } from '../definitions/cluster-options.js';
import type { SetOptions } from '../definitions/set.js';
import { readSelector } from './flags.js';
import { setInFiles } from './set-in-files.js';

export interface Subject {
  readonly kind: Kind;
  readonly name: string;
}

const settable: readonly Kind[] = ['YurtAppSet', 'YurtAppDaemon', 'UnitedDeployment'];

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

function readSubject(text: string): Subject {
  const [typed = '', name, ...rest] = text.split('/');
  const [word] = typed.toLowerCase().split('.');
  const definition = definitions.find(({ kind, plural, shortNames }) =>
    [kind.toLowerCase(), plural, ...shortNames].some((spelling) => spelling === word),
  );
  if (definition && settable.includes(definition.kind) && name && rest.length === 0) {
    return { kind: definition.kind, name };
  }
  throw new UserError(
    `${quote(text)} names no set. Write "yurtappset/NAME" or "yurtappdaemon/NAME", and put -f before a file.`,
  );
}
