import { headline, isRemoval } from '@yurt-toolkit/core/diff';
import { describeRelease, holdCauses } from '@yurt-toolkit/core/live';
import { count, type Diagnostic, quoteSome, titleOf } from '@yurt-toolkit/core/model';
import { type Changes, withEnvironment } from '@yurt-toolkit/workspace/comparison';
import { reportedPath } from '../reporters/reporter.js';
import { unreadSettings } from './unread-settings.js';

/** All that `diff` found, for any of its formats. */
export interface Comparison extends Changes {
  readonly illegalUpdates: readonly Diagnostic[];
  /** Whether a resource changes whose pools could not be compared. A caveat says why. */
  readonly hasUnknownPools?: boolean;
  /** The names of the objects that RBAC hides, and that were left out. */
  readonly hidden?: readonly string[];
  /** What the reader must know to trust the rest. */
  readonly caveats: readonly string[];
}

export function changesPools({ resources }: Comparison): boolean {
  return resources.some(({ pools }) => pools.some(({ change }) => change !== 'none'));
}

const unguarded =
  '"kubectl yurt apply" asks for --allow-removal, but OpenYurt does not hold it if another tool applies it.';

/** What was not compared, and what will not happen by itself. */
export function notesOf(comparison: Comparison): string[] {
  const { resources, leftBehind, hidden = [] } = comparison;
  const holds = resources.flatMap((diff) => {
    const { hold, resource, pools, target } = diff;
    if (hold === undefined || !pools.some(isRemoval)) return [];
    const title = withEnvironment(titleOf(resource), diff);
    const cause = `The removal in ${title} needs confirming, because ${holdCauses[hold.reason]}.`;
    return `${cause} ${target.openyurt === 'embedded' ? describeRelease(hold) : unguarded}`;
  });
  const notes = [...holds, ...unreadSettings(comparison)];
  if (hidden.length > 0) notes.unshift(describeHidden(hidden));
  if (leftBehind.length === 0) return notes;
  return [
    `apply does not delete what is not in these files: ${quoteSome(leftBehind)}. It stays on the cluster with its workloads. If none of your other files has it, use "kubectl delete", unless your GitOps tool prunes.`,
    ...notes,
  ];
}

export function describeHidden(names: readonly string[]): string {
  return `Not compared, since you may not read ${names.length === 1 ? 'it' : 'them'}: ${quoteSome(names)}. Ask the cluster's administrator for "get" and "patch", or use another --context.`;
}

export function leadOf(comparison: Comparison): string {
  const { resources, hasUnknownPools, illegalUpdates } = comparison;
  const { length } = illegalUpdates;
  const refusal = length > 0 ? ` ${count(length, 'update is', 'updates are')} illegal.` : '';
  const isUnknown = hasUnknownPools && !changesPools(comparison);
  return (isUnknown ? 'It is not known which pools change.' : headline(resources)) + refusal;
}

export function describeIllegal({ file, line, column, message, rule }: Diagnostic): string {
  return `${reportedPath(file)}:${line}:${column}: ${message} [${rule}]`;
}
