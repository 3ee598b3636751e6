// From a resource and what a cluster holds to what the planner takes.
import { findDefinition, type Target } from '@yurt-toolkit/schemas';
import {
  isBetaSet,
  planNameOf,
  type Pool,
  type RenderedObject,
  type Rendering,
  rolloutKeys,
  type RolloutPlan,
  type Scope,
  selectedPools,
  stageOf,
  type Strategy,
  strategyOf,
  wellKnownKeys,
  type WorkloadResource,
  writtenForm,
} from '../../kinds/index.js';
import { digestOf } from '../../kinds/shared/conversion/digest.js';
import { nodeSelectorPath, topologyPath } from '../../kinds/shared/render/keys.js';
import { admitsByLabels } from '../../kubernetes/index.js';
import {
  formatPath,
  groupBy,
  isObject,
  listAt,
  ownValue,
  quote,
  sanitize,
  textAt,
  valueAt,
} from '../../model/index.js';
import { decode } from '../../schema/index.js';
import { revisionPath } from '../change.js';
import type { LiveObject } from '../object.js';
import { type Presence, presenceOf } from '../presence.js';
import { planUpdate } from '../update.js';
import { oldestFirst, type PoolWorkload, summarize } from '../workload.js';
import { planRollout } from './planner.js';
import { recordAmong } from './stored.js';
import { digestOfRender, liveTemplateOf, templateDigest } from './templates.js';
import type { Rollout, RolloutPool } from './types.js';

const { nodeLabel, revisionLabel } = wellKnownKeys;

/** The strategy of a RolloutPlan that has not been checked, or why there is none to follow. */
export function readStrategy(name: string, plan: unknown, target: Target): Strategy | string {
  const subject = `The RolloutPlan ${quote(name)}`;
  const definition = findDefinition('rollouts.yurt-toolkit/v1alpha1', 'RolloutPlan');
  if (!isObject(plan) || definition === undefined) {
    return `${subject} does not exist, so pod templates stay as they are. Create it, or remove the annotation ${rolloutKeys.plan}.`;
  }
  const ours = { ...target, openyurt: 'embedded' } as const;
  const { value, fatal } = decode(plan, definition.shape, ours, definition);
  const hasStages = Array.isArray(valueAt(value, ['spec', 'stages']));
  const read = fatal.length === 0 && hasStages ? strategyOf(value as RolloutPlan) : undefined;
  if (read?.faults.length === 0) return read.strategy;
  const [fault = { path: ['spec', 'stages'], message: 'It is missing. Add it.' }] =
    read?.faults ?? fatal;
  return sanitize(
    `${subject} is invalid, so pod templates stay as they are. ${formatPath(fault.path)}: ${fault.message}`,
  );
}

/** See `Edit.source`. Of a v1alpha1 set's pools it takes the patches, which its revision lacks. */
export function sourceOf(
  resource: WorkloadResource,
  revision: string,
  overrider: Rendering['overrider'],
): string {
  const written = writtenForm(resource).resource;
  const pools = isBetaSet(written) ? [] : listAt(written, topologyPath);
  const patches = pools.flatMap((pool) => valueAt(pool, ['patch']) ?? []).map(digestOf);
  const restart = ownValue(resource.metadata.annotations, rolloutKeys.restartedAt);
  return digestOf([revision, restart, overrider?.resource.entries, [...new Set(patches)].sort()]);
}

export interface NodeSource {
  inPool(name: string): readonly LiveObject[];
  all(): readonly LiveObject[];
}

function nodeSourceOf(nodes: readonly LiveObject[]): NodeSource {
  const byPool = groupBy(nodes, ({ metadata }) => [ownValue(metadata.labels, nodeLabel) ?? '']);
  return { inPool: (name) => byPool.get(name) ?? [], all: () => nodes };
}

/**
 * The NodePool that a pool's pods run in. A patch may send them to another than its own, and a
 * v1alpha1 pool may be no NodePool at all.
 */
export function nodePoolOf(pool: Pool, rendered: RenderedObject | undefined): string | undefined {
  const selected = textAt(rendered?.object, nodeSelectorPath);
  return selected ?? pool.entry?.resource.metadata.name;
}

export function nodesOf(
  pool: Pool,
  rendered: RenderedObject | undefined,
  nodes: NodeSource,
): readonly LiveObject[] {
  const nodePool = nodePoolOf(pool, rendered);
  const spec = rendered?.object.spec?.template?.spec;
  if (nodePool !== undefined || spec === undefined) return nodes.inPool(nodePool ?? pool.name);
  return nodes
    .all()
    .filter(({ metadata: { name, labels = {} } }) =>
      admitsByLabels({ name, labels, taints: [] }, spec),
    );
}

export interface PoolFacts {
  readonly pool: Pool;
  readonly strategy: Strategy | string;
  readonly owner: LiveObject;
  readonly rendered: RenderedObject | undefined;
  readonly refusal: string | undefined;
  readonly presence: Presence;
  readonly workload: PoolWorkload | undefined;
  /** The whole of that workload. It is asked for only if there is no mark. */
  readonly whole: () => LiveObject;
}

export function rolloutPoolOf(facts: PoolFacts): RolloutPool {
  const { pool, strategy, rendered, refusal, presence, workload } = facts;
  return {
    name: pool.name,
    stage: typeof strategy === 'string' ? 0 : stageOf(strategy, pool),
    wanted: rendered && digestOfRender(rendered),
    refusal,
    isOffline: presence.isOffline,
    onlineSince: presence.onlineSince,
    workload: workload && {
      template: workload.mark?.template ?? unmarkedTemplate(facts),
      update: workload.mark?.update,
      revision: ownValue(workload.metadata.labels, revisionLabel) ?? '',
      progress: workload.progress,
    },
  };
}

function unmarkedTemplate({ whole, rendered, owner }: PoolFacts): string {
  const live = whole();
  const isSame =
    rendered?.object.kind === live.kind && planUpdate(live, rendered, owner).change !== 'restart';
  return isSame ? digestOfRender(rendered) : templateDigest(live.kind, liveTemplateOf(live));
}

export interface RolloutFacts {
  /** As it is stored, or as it will be, with the annotations that the cluster has. */
  readonly resource: WorkloadResource;
  /** Its render, in `scope` and for `target`. */
  readonly rendering: Rendering;
  readonly scope: Scope;
  readonly target: Target;
  /** The RolloutPlan that it names, unchecked. Absent if there is none of that name. */
  readonly plan: unknown;
  /** Whole, with their `managedFields`. With no cluster, the renders from before the edit. */
  readonly workloads: readonly LiveObject[];
  /** The resource's ControllerRevisions. */
  readonly revisions?: readonly LiveObject[] | undefined;
  /** Every Node. Without them, every pool counts as online. */
  readonly nodes?: readonly LiveObject[] | undefined;
  readonly now: number;
}

/** The rollout as the controller will see it. Undefined for a resource that names no plan. */
export function rolloutOf(facts: RolloutFacts): Rollout | undefined {
  const { resource, rendering, scope, target, now } = facts;
  const name = planNameOf(resource);
  if (name === undefined) return undefined;
  const strategy = readStrategy(name, facts.plan, target);
  const nodes = facts.nodes && nodeSourceOf(facts.nodes);
  const renders = new Map(rendering.objects.map((rendered) => [rendered.pool, rendered]));
  const problems = new Map(rendering.problems.map(({ pool, message }) => [pool, message]));
  const running = groupBy(
    facts.workloads.flatMap((whole) => {
      const summary = summarize(whole);
      return summary ? [{ ...summary, whole }] : [];
    }),
    ({ pool }) => [pool],
  );
  const pools = selectedPools(resource, scope, target).map((pool) => {
    const rendered = renders.get(pool.name);
    const [workload] = oldestFirst(running.get(pool.name) ?? [], rendered?.object.kind);
    return rolloutPoolOf({
      pool,
      strategy,
      owner: resource as LiveObject,
      rendered,
      refusal: problems.get(pool.name),
      presence: nodes
        ? presenceOf(nodesOf(pool, rendered, nodes))
        : { isOffline: false, onlineSince: 0 },
      workload,
      whole: () => workload?.whole as LiveObject,
    });
  });
  const revision = textAt(rendering.objects[0]?.object, revisionPath) ?? '';
  return planRollout({
    strategy,
    pools,
    revision,
    source: sourceOf(resource, revision, rendering.overrider),
    annotations: resource.metadata.annotations,
    record: recordAmong(facts.revisions ?? [])?.record,
    now,
  });
}
