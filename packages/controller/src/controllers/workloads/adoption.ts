import { groupOf } from '@yurt-toolkit/cluster';
import {
  isBetaSet,
  type RenderedObject,
  wellKnownKeys,
  type Workload,
} from '@yurt-toolkit/core/kinds';
import { matchesSelector, validateWorkloadUpdate } from '@yurt-toolkit/core/kubernetes';
import { controllerOf, type LiveObject, oldestFirst, planUpdate } from '@yurt-toolkit/core/live';
import { ownValue } from '@yurt-toolkit/core/model';
import type { Index } from '../../runtime/store.js';
import { isRefusable } from '../shared/index.js';
import { type Child, isChild, wholeObject } from './children.js';
import type { Intent } from './intent.js';
import type { View } from './view.js';

const orphansByPool: Index = (workload) =>
  isChild(workload) && !controllerOf(workload) && !workload.metadata.deletionTimestamp
    ? [`${workload.metadata.namespace ?? ''}/${workload.pool}`]
    : [];

const byControllerName: Index = (workload) => {
  const owner = controllerOf(workload);
  if (owner === undefined || groupOf(owner.apiVersion) !== 'apps.openyurt.io') return [];
  if (!isChild(workload)) return [];
  const key = `${workload.metadata.namespace ?? ''}/${owner.kind}/${owner.name}`;
  return [key, `${key}/${workload.pool}`];
};

/** The workloads whose controller has this resource's name: all, or those of one pool. */
function namedAfter({ kind, metadata }: LiveObject, view: View, pool?: string): Child[] {
  const owner = `${metadata.namespace ?? ''}/${kind}/${metadata.name}`;
  const key = pool === undefined ? owner : `${owner}/${pool}`;
  const found = view.deployments.lookUp(byControllerName, key);
  return found.concat(view.statefulSets.lookUp(byControllerName, key)) as Child[];
}

/** By the owner reference alone: labels can be edited, and older releases wrote other ones. */
export function childrenOf(owner: LiveObject, view: View, pool?: string): Child[] {
  const { uid } = owner.metadata;
  return namedAfter(owner, view, pool).filter((child) => controllerOf(child)?.uid === uid);
}

/**
 * What an earlier resource of the same name has left. That one is surely gone, but the garbage
 * collector may have missed it, or have been unable to tell while the CRD was away.
 */
export function leftoverIn(pool: string, owner: LiveObject, view: View): Child | undefined {
  return namedAfter(owner, view, pool).findLast(
    (child) => controllerOf(child)?.uid !== owner.metadata.uid && !child.metadata.deletionTimestamp,
  );
}

/** A workload that a pool with none of its own should take in place of a new one. */
export function adoptableBy(
  rendered: RenderedObject,
  owner: LiveObject,
  intent: Intent,
  view: View,
): Child | undefined {
  const leftover = leftoverIn(rendered.pool ?? '', owner, view);
  const fits = leftover !== undefined && canTake(leftover, rendered, owner, view);
  return fits ? leftover : orphanFor(rendered, intent, view);
}

/** A set is often made again just because its workloads cannot take some change. */
function canTake(
  leftover: Child,
  rendered: RenderedObject,
  owner: LiveObject,
  view: View,
): boolean {
  if (leftover.kind !== rendered.object.kind) return false;
  const live = wholeObject(leftover);
  const { desired } = planUpdate(live, rendered, owner);
  let isRefused = false;
  validateWorkloadUpdate(desired, live as Workload, view.target, (finding) => {
    isRefused ||= isRefusable(finding);
  });
  return !isRefused;
}

/** An ownerless workload that is plainly this pool's. */
function orphanFor(
  { pool = '', object: desired }: RenderedObject,
  { written }: Intent,
  view: View,
): Child | undefined {
  const { name, namespace = '' } = written.metadata;
  const selector = isBetaSet(written) ? undefined : written.spec?.selector;
  const { matchLabels = {}, matchExpressions = [] } = selector ?? {};
  const isSelective = Object.keys(matchLabels).length + matchExpressions.length > 0;
  const isMeant = ({ metadata }: Child): boolean => {
    const set = ownValue(metadata.labels, wellKnownKeys.setLabel);
    if (set !== undefined) return written.kind === 'YurtAppSet' && set === name;
    if (metadata.name === desired.metadata?.name) return true;
    return isSelective && matchesSelector(selector, metadata.labels ?? {});
  };
  const orphans = view.workloads(desired.kind).lookUp(orphansByPool, `${namespace}/${pool}`);
  return oldestFirst(orphans.filter(isChild).filter(isMeant), desired.kind)[0];
}
