import { hasTrait, kubernetesShape, type Target } from '@yurt-toolkit/schemas';
import {
  convert,
  render,
  revisionOf,
  samePodTemplate,
  type Scope,
  selectedPools,
  type Workload,
  type WorkloadResource,
} from '../kinds/index.js';
import { goValue, toleratesTaint } from '../kubernetes/index.js';
import { deepEqual } from '../model/index.js';

/** A pool's change is the first of these that applies. */
export const poolChanges = ['create', 'delete', 'restart', 'scale', 'update', 'none'] as const;
export type PoolChange = (typeof poolChanges)[number];

/** A resource among the NodePools and overriders that it meets. */
export interface Side {
  readonly resource: WorkloadResource;
  readonly scope: Scope;
}

export interface PoolDiff {
  readonly pool: string;
  readonly change: PoolChange;
  /** Both carry one placeholder in their revision labels, so that only real differences show. */
  readonly before?: Workload | undefined;
  readonly after?: Workload | undefined;
  /** Why the change is not the one that the two workloads suggest. */
  readonly note?: string;
}

const revision = '(revision)';

const notes = {
  newRevision: 'OpenYurt gives every pool the new revision label, which restarts its pods.',
  unnoticed: 'OpenYurt does not notice this difference until the next change of revision.',
  unrenderable: 'Its workload cannot be rendered, so what is running stays as it is.',
};

/** What the target's controller does to each pool when a resource or its scope changes. */
export function diffPools(
  oldSide: Side | undefined,
  newSide: Side | undefined,
  target: Target,
): PoolDiff[] {
  const [before, after] = [oldSide, newSide].map((side) => side && asStored(side, target));
  const old = workloadsOf(before, after, target);
  const next = workloadsOf(after, before, target);
  const judge = before && after ? judgeFor(before, after, target) : undefined;
  const pools = new Set([...next.workloads.keys(), ...old.workloads.keys()]);
  return [...pools].map((pool): PoolDiff => {
    const [from, to] = [old.workloads.get(pool), next.workloads.get(pool)];
    const sides = { pool, before: from, after: to };
    if (from && to && judge) return { ...sides, ...judge(pool, from, to) };
    if (to) return { ...sides, change: 'create' };
    if (!next.isUnrenderable(pool)) return { ...sides, change: 'delete' };
    return { ...sides, after: from, change: 'none', note: notes.unrenderable };
  });
}

/** OpenYurt runs what its conversion makes of a v1alpha1 set, in which replicas are tweaks. */
function asStored(side: Side, target: Target): Side {
  if (side.resource.kind !== 'YurtAppSet' || !hasTrait(target, 'convertsAlphaSets')) return side;
  const set = convert(side.resource, 'apps.openyurt.io/v1beta1');
  return { ...side, resource: { ...set, spec: set.spec && { ...set.spec, legacy: undefined } } };
}

interface Workloads {
  readonly workloads: ReadonlyMap<string, Workload>;
  isUnrenderable(pool: string): boolean;
}

/**
 * Offline, a pool that a set names is taken to exist. That does not hold for one whose NodePool only
 * the other side has, unless this side has none at all.
 */
function lacksPool({ resource, scope }: Side, other: Side | undefined, pool: string): boolean {
  const needsNodePools =
    resource.apiVersion === 'apps.openyurt.io/v1beta1' && !resource.spec?.legacy;
  return (
    needsNodePools &&
    scope.all('NodePool').length > 0 &&
    scope.find('NodePool', pool) === undefined &&
    other?.scope.find('NodePool', pool) !== undefined
  );
}

function workloadsOf(side: Side | undefined, other: Side | undefined, target: Target): Workloads {
  const rendering = side && render(side.resource, side.scope, target, { revision });
  const faulty = new Set(rendering?.problems.map(({ pool }) => pool));
  const workloads = new Map<string, Workload>();
  for (const { pool, object } of rendering?.objects ?? []) {
    if (side && pool !== undefined && !lacksPool(side, other, pool)) workloads.set(pool, object);
  }
  return { workloads, isUnrenderable: (pool) => faulty.has(pool) || faulty.has(undefined) };
}

type Judge = (pool: string, from: Workload, to: Workload) => Pick<PoolDiff, 'change' | 'note'>;

function judgeFor(before: Side, after: Side, target: Target): Judge {
  if (!hasTrait(target, 'rollsOutByRevision')) {
    return (_pool, from, to) => ({ change: compare(from, to) });
  }
  const dataOf = ({ resource }: Side): string => revisionOf(resource, 0, target).data;
  const isNewRevision = dataOf(before) !== dataOf(after);
  const notices = noticeFor(after, target);
  return (pool, from, to) => {
    const change = compare(from, to);
    if (isNewRevision && change !== 'restart')
      return { change: 'restart', note: notes.newRevision };
    if (isNewRevision || change === 'none' || notices(pool, from, to)) return { change };
    return { change: 'none', note: notes.unnoticed };
  };
}

type Notice = (pool: string, from: Workload, to: Workload) => boolean;

/** What, short of a new revision, makes OpenYurt's controller write a workload again. */
function noticeFor({ resource, scope }: Side, target: Target): Notice {
  if (resource.apiVersion === 'apps.openyurt.io/v1beta1') return () => false;
  if (resource.kind !== 'YurtAppDaemon') return () => true;
  const pools = new Map(selectedPools(resource, scope, target).map((pool) => [pool.name, pool]));
  return (pool, from, to) => {
    const tolerations = from.spec?.template?.spec?.tolerations ?? [];
    const hasNewTaint = pools
      .get(pool)
      ?.taints.some((taint) => !tolerations.some((known) => toleratesTaint(known, taint)));
    return hasNewTaint === true || !deepEqual(withoutTolerations(from), withoutTolerations(to));
  };
}

function withoutTolerations(workload: Workload): unknown {
  const template = workload.spec?.template;
  const spec = { ...template?.spec, tolerations: undefined };
  return { ...workload, spec: { ...workload.spec, template: { ...template, spec } } };
}

function compare(from: Workload, to: Workload): PoolChange {
  if (from.kind !== to.kind || !samePodTemplate(from.spec?.template, to.spec?.template)) {
    return 'restart';
  }
  if (from.spec?.replicas !== to.spec?.replicas) return 'scale';
  return deepEqual(comparable(from), comparable(to)) ? 'none' : 'update';
}

/** As the API server reads it, less the pod template and the owner's own identity. */
function comparable({ kind, metadata, spec }: Workload): unknown {
  const { labels, annotations } = metadata ?? {};
  const shape = kubernetesShape(kind === 'StatefulSet' ? 'StatefulSet' : 'Deployment');
  return goValue({ metadata: { labels, annotations }, spec: { ...spec, template: {} } }, shape);
}
