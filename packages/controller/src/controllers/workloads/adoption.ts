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
  return [`${workload.metadata.namespace ?? ''}/${owner.kind}/${owner.name}`];
};

/** The workloads whose controller has this resource's name. */
function namedAfter({ kind, metadata }: LiveObject, view: View): Child[] {
  const key = `${metadata.namespace ?? ''}/${kind}/${metadata.name}`;
  return [view.deployments, view.statefulSets]
    .flatMap((cache) => cache.lookUp(byControllerName, key))
    .filter(isChild);
}

/** By the owner reference alone: labels can be edited, and older releases wrote other ones. */
export function childrenOf(owner: LiveObject, view: View): Child[] {
  return namedAfter(owner, view).filter((child) => controllerOf(child)?.uid === owner.metadata.uid);
}

/**
 * What an earlier resource of the same name has left. That one is surely gone, but the garbage
 * collector may have missed it, or have been unable to tell while the CRD was away.
 */
export function leftoversOf(owner: LiveObject, view: View): Child[] {
  return namedAfter(owner, view).filter(
    (child) => controllerOf(child)?.uid !== owner.metadata.uid && !child.metadata.deletionTimestamp,
  );
}

/** A set is often made again just because its workloads cannot take some change. */
export function canTake(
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
export function orphanFor(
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
