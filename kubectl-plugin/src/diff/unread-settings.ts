// Changed ConfigMaps and Secrets that running pods will not see.
import { type ChangedSettings, type PoolDiff, readsOnlyAtStart } from '@yurt-toolkit/core/diff';
import { wellKnownKeys } from '@yurt-toolkit/core/kinds';
import { count, cutShort, joinWords, ownValue, textAt, titleOf } from '@yurt-toolkit/core/model';
import {
  type Changes,
  type ObjectChange,
  withEnvironment,
} from '@yurt-toolkit/workspace/comparison';
import { valuesOf } from './secrets.js';

const { poolLabel, revisionLabel, setLabel } = wellKnownKeys;
const keepingPods = ['none', 'scale', 'update'];
const mostPoolsInSelector = 20;

interface Edit extends ChangedSettings {
  readonly namespace: string | undefined;
  readonly environment: string | undefined;
}

/** A note for each resource whose pods stay although something that they read at their start changes. */
export function unreadSettings({ objects, resources }: Changes): string[] {
  const edits = objects.flatMap((object) => editOf(object) ?? []);
  if (edits.length === 0) return [];
  return resources.flatMap((diff) => {
    const { resource, pools, environment } = diff;
    const { namespace } = resource.metadata;
    const near = edits.filter(
      (edit) => mayBeSame(edit.namespace, namespace) && mayBeSame(edit.environment, environment),
    );
    const missedBy = ({ change, after }: PoolDiff): Edit[] =>
      after && keepingPods.includes(change) && after.spec?.replicas !== 0
        ? near.filter((edit) => readsOnlyAtStart(after, edit))
        : [];
    const stale = pools.filter((pool) => missedBy(pool).length > 0);
    if (stale.length === 0) return [];
    const missed = [...new Set(stale.flatMap(missedBy))].map(({ kind, name }) => `${kind} ${name}`);
    const title = withEnvironment(titleOf(resource), diff);
    return `The change to ${joinWords(cutShort(missed, 3), 'and')} will not reach the running pods of ${title} in ${count(stale.length, 'pool')}, which read it only when they start. After you apply it, run "${restartCommand(stale, pools, namespace)}".`;
  });
}

function editOf({ before, after, environment }: ObjectChange): Edit | undefined {
  const kind = textAt(after, ['kind']);
  if (before === undefined || (kind !== 'ConfigMap' && kind !== 'Secret')) return undefined;
  const [old, next] = [valuesOf(before), valuesOf(after)];
  const all = Object.keys({ ...old, ...next });
  const keys = new Set(all.filter((key) => ownValue(old, key) !== ownValue(next, key)));
  const [name = '', namespace] = ['name', 'namespace'].map((key) =>
    textAt(after, ['metadata', key]),
  );
  return keys.size > 0 ? { kind, name, namespace, keys, environment } : undefined;
}

/** What a file leaves open is filled in when it is applied. */
function mayBeSame(left: string | undefined, right: string | undefined): boolean {
  return left === undefined || right === undefined || left === right;
}

/** By label, since a running workload may have another name than its render. */
function restartCommand(
  stale: readonly PoolDiff[],
  all: readonly PoolDiff[],
  namespace: string | undefined,
): string {
  const { kind = 'Deployment', metadata } = stale[0]?.after ?? {};
  const isShared = ([key, value]: [string, unknown]): boolean =>
    key !== poolLabel &&
    key !== revisionLabel &&
    stale.every(({ after }) => ownValue(after?.metadata?.labels, key) === value);
  const shared = Object.entries(metadata?.labels ?? {}).filter(isShared);
  const ofSet = shared.filter(([key]) => key === setLabel);
  const terms = (ofSet.length > 0 ? ofSet : shared).map(([key, value]) => `${key}=${value}`);
  if (stale.length < all.length && stale.length <= mostPoolsInSelector) {
    terms.push(`${poolLabel} in (${stale.map(({ pool }) => pool).join()})`);
  } else if (ofSet.length === 0) {
    terms.push(poolLabel);
  }
  const place = namespace === undefined ? '' : ` -n ${shellWord(namespace)}`;
  return `kubectl rollout restart ${kind.toLowerCase()}${place} -l ${shellWord(terms.join())}`;
}

function shellWord(text: string): string {
  return /^[\w./=,-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
