import { type Rendering, selectsNodePools, type Workload } from '../kinds/index.js';
import {
  confirmationOf,
  type LiveObject,
  type PoolWorkload,
  type Situation,
  summarize,
} from '../live/index.js';
import { deepEqual } from '../model/index.js';
import type { Running, Side } from './types.js';

/** What a pool has before the change: a live workload, or one that the old resource asks for. */
export interface PresentWorkload extends PoolWorkload {
  /** The old render if there is one, and otherwise the content of the live workload. */
  readonly object: Workload;
  readonly isRendered: boolean;
  readonly live: LiveObject | undefined;
}

/** What the controller will find once the change is made. */
export function situationOf(
  before: Side | undefined,
  { resource, scope, target, confirmer = resource }: Side,
  old: Rendering,
  rendering: Rendering,
  running: Running | undefined,
): Situation<PresentWorkload> {
  const isEmbedded = target.openyurt === 'embedded';
  // Only our controller marks the workloads that a standing confirmation does not cover.
  const standing = confirmationOf(
    (before?.confirmer ?? before?.resource)?.metadata.annotations,
  )?.digest;
  const renders = new Map(old.objects.map(({ pool, object }) => [pool, object]));
  const lives = (before && running?.workloadsOf(before.resource)) ?? [];

  const workloads = lives.flatMap((live): PresentWorkload[] => {
    const summary = summarize(live);
    if (summary === undefined) return [];
    const rendered = renders.get(summary.pool);
    const object = rendered ?? contentOf(live);
    const spentConfirmation = isEmbedded ? summary.spentConfirmation : standing;
    return [{ ...summary, spentConfirmation, object, isRendered: rendered !== undefined, live }];
  });
  for (const { pool } of workloads) renders.delete(pool);
  for (const object of renders.values()) {
    const summary = summarize(object as unknown as LiveObject);
    const unborn = { spentConfirmation: standing, object, isRendered: true, live: undefined };
    if (summary) workloads.push({ ...summary, ...unborn });
  }

  const isSameSpec = deepEqual(before?.resource.spec, resource.spec);
  return {
    resource,
    annotations: confirmer.metadata.annotations,
    rendering,
    workloads,
    wasHeld: isSameSpec && running?.isHeld(resource) === true,
    hasStrandedNodes: (pool) =>
      isEmbedded &&
      selectsNodePools(resource) &&
      scope.find('NodePool', pool) === undefined &&
      running?.hasStrandedNodes(pool) === true,
  };
}

function contentOf({ apiVersion, kind, metadata, spec }: LiveObject): Workload {
  const { name, labels, annotations } = metadata;
  return { apiVersion, kind, metadata: { name, labels, annotations }, spec } as Workload;
}
