import type { LiveObject } from '@yurt-toolkit/cluster';
import { isBetaSet, wellKnownKeys, type Workload } from '@yurt-toolkit/core/kinds';
import { matchesSelector } from '@yurt-toolkit/core/kubernetes';
import { ownValue } from '@yurt-toolkit/core/model';
import type { Index } from '../../runtime/store.js';
import { byController, controllerOf } from '../shared/index.js';
import { type Child, isChild } from './children.js';
import type { Intent } from './intent.js';
import type { View } from './view.js';

const orphansByPool: Index = (workload) =>
  isChild(workload) && !controllerOf(workload) && !workload.metadata.deletionTimestamp
    ? [`${workload.metadata.namespace ?? ''}/${workload.pool}`]
    : [];

/** By the owner's UID alone: labels can be edited, and older releases wrote other ones. */
export function childrenOf({ metadata }: LiveObject, view: View): Child[] {
  return [view.deployments, view.statefulSets]
    .flatMap((cache) => cache.lookUp(byController, metadata.uid))
    .filter(isChild)
    .filter((child) => child.metadata.namespace === metadata.namespace);
}

/** Each pool's workloads, the one that should stay first. */
export function byPool(children: readonly Child[], kind: string): Map<string, Child[]> {
  const pools = new Map<string, Child[]>();
  for (const child of children) pools.set(child.pool, [...(pools.get(child.pool) ?? []), child]);
  for (const rivals of pools.values()) rivals.sort(seniorFirst(kind));
  return pools;
}

/** An ownerless workload that is plainly this pool's. */
export function orphanFor(
  pool: string,
  desired: Workload,
  { written }: Intent,
  view: View,
): Child | undefined {
  const { name, namespace = '' } = written.metadata;
  const selector = isBetaSet(written) ? undefined : written.spec?.selector;
  const { matchLabels = {}, matchExpressions = [] } = selector ?? {};
  const isSelective = Object.keys(matchLabels).length + matchExpressions.length > 0;
  const isClaimed = ({ metadata }: Child): boolean => {
    const set = ownValue(metadata.labels, wellKnownKeys.setLabel);
    if (set !== undefined) return written.kind === 'YurtAppSet' && set === name;
    if (metadata.name === desired.metadata?.name) return true;
    return isSelective && matchesSelector(selector, metadata.labels ?? {});
  };
  const orphans = view.workloads(desired.kind).lookUp(orphansByPool, `${namespace}/${pool}`);
  return orphans.filter(isChild).filter(isClaimed).sort(seniorFirst(desired.kind))[0];
}

/** The oldest has the volumes and the pods that have served longest. */
function seniorFirst(kind: string | undefined): (left: Child, right: Child) => number {
  const rank = (child: Child): string => {
    const { deletionTimestamp, creationTimestamp, name } = child.metadata;
    const demerits = [child.kind !== kind, deletionTimestamp !== undefined].map(Number);
    return [...demerits, creationTimestamp, name].join();
  };
  return (left, right) => (rank(left) < rank(right) ? -1 : 1);
}
