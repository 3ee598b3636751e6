import {
  hasTrait,
  kubernetesShape,
  type Target,
  type YurtAppOverriderV1alpha1,
} from '@yurt-toolkit/schemas';
import { type Finding, isObject, limits, type Place } from '../../../model/index.js';
import { baseOfDaemon } from '../../app-daemon/render.js';
import {
  overrideFinder,
  type OverriderEntry,
  overriderOf,
  readOverrides,
} from '../../app-overrider/render.js';
import { baseOfTopology } from '../../app-set/render-topology.js';
import { baseOfSet } from '../../app-set/render.js';
import { writtenForm } from '../../app-set/stored-form.js';
import { readTweaks, stepsOfTweaks, type Tweak, tweakFinder } from '../../app-set/tweaks.js';
import { convertedReplicas, upstreamPoolNames } from '../../app-set/upstream-conversion.js';
import type { Scope } from '../scope.js';
import type { BaseWorkload, WorkloadIdentity } from './base-workload.js';
import { Build } from './build.js';
import { withWorkloadDefaults } from './defaults.js';
import { topologyPath } from './keys.js';
import { choosePools, type Pool, poolsOf } from './pools.js';
import {
  isBetaSet,
  isConverted,
  isTopologySet,
  type Template,
  templateOf,
  topologyPoolsOf,
  type TopologySet,
  type WorkloadResource,
} from './resource.js';
import { mergeStep, type Step, type Subject } from './steps.js';

/** A resource, read once, from which the workload of any pool can be built. */
export interface RenderPlan extends Subject {
  readonly resource: WorkloadResource;
  /** Where `resource` is written, if it is its overrider that is being checked. */
  readonly place?: Place | undefined;
  readonly template: Template;
  readonly pools: readonly Pool[];
  readonly tweaks: readonly Tweak[];
  /** Every step that any pool could get. */
  readonly steps: readonly Step[];
  /** The YurtAppOverrider whose steps are among them. */
  readonly overrider?: OverriderEntry;
  readonly base: (identity: WorkloadIdentity) => BaseWorkload;
  readonly stepsFor: (pool: Pool) => readonly Step[];
}

/** The resource has its defaults, and fits its type. */
export function renderPlanOf(
  resource: WorkloadResource,
  template: Template,
  scope: Scope,
  target: Target,
): RenderPlan {
  const shape = kubernetesShape(template.kind);
  const basis = { resource, template, shape, target, pools: poolsOf(resource, scope, target) };
  if (isBetaSet(resource)) return withTweaks(basis, readTweaks(resource, basis));
  if (resource.kind !== 'YurtAppDaemon') return withTopology(basis, resource);
  const base = (identity: WorkloadIdentity): BaseWorkload =>
    baseOfDaemon(resource, template, identity);
  return { ...basis, tweaks: [], steps: [], base, stepsFor: () => [] };
}

/** The resource as the target defaults and runs it; undefined without exactly one template. */
export function renderPlanAsRun(
  written: WorkloadResource,
  scope: Scope,
  target: Target,
): RenderPlan | undefined {
  const resource = withWorkloadDefaults(written, target);
  const template = templateOf(resource);
  if ('rule' in template) return undefined;
  return isTopologySet(resource) && isConverted(resource, target)
    ? convertedRenderPlan(resource, template, scope, target)
    : renderPlanOf(resource, template, scope, target);
}

/** For a resource as a scope holds it, with its overrider. Undefined if it cannot be rendered. */
export function wholePlanOf(
  stored: WorkloadResource,
  scope: Scope,
  target: Target,
): RenderPlan | undefined {
  const plan = renderPlanAsRun(writtenForm(stored).resource, scope, target);
  return plan && !tooManyPatches(plan) ? withItsOverrider(plan, scope) : undefined;
}

/** A pool's workload, with the way in which the target applies JSON patches. */
export function buildFor(
  plan: RenderPlan,
  pool: Pool,
  steps: readonly Step[] = plan.stepsFor(pool),
  base: BaseWorkload = plan.base({ pool }),
): Build {
  const { shape, target } = plan;
  const decodesOverOld = hasTrait(target, 'decodesPatchesOverOld');
  return new Build(base, steps, pool, { shape, target, decodesOverOld });
}

/** What a converting target makes of the set: NodePools by name, each with its replicas. */
function convertedRenderPlan(
  set: TopologySet,
  template: Template,
  scope: Scope,
  target: Target,
): RenderPlan {
  const written = topologyPoolsOf(set).map((pool, index) => ({
    index,
    path: [...topologyPath, index],
    pools: upstreamPoolNames(pool),
    replicas: convertedReplicas(set, pool, target),
  }));
  const names = written.flatMap(({ pools, path }) => pools.map((name) => ({ name, path })));
  const tweaks = written.flatMap(({ replicas, ...tweak }): Tweak[] => {
    if (replicas === undefined || tweak.pools.length === 0) return [];
    const path = [...tweak.path, 'replicas'];
    const basics = [{ action: 'replicas', source: 'resource', path, replicas }] as const;
    return [{ ...tweak, basics, patches: [] }];
  });
  const pools = choosePools(names, undefined, scope, target);
  const shape = kubernetesShape(template.kind);
  return withTweaks({ resource: set, template, shape, target, pools }, tweaks);
}

export function withOverrider(plan: RenderPlan, overrider: YurtAppOverriderV1alpha1): RenderPlan {
  const entries = readOverrides(overrider, plan);
  const overridesFor = overrideFinder(entries);
  return {
    ...plan,
    steps: [...plan.steps, ...entries.flatMap(({ steps }) => steps)],
    stepsFor: (pool) => [...plan.stepsFor(pool), ...overridesFor(pool.name)],
  };
}

export function withItsOverrider(plan: RenderPlan, scope: Scope): RenderPlan {
  const overrider = overriderOf(plan, scope);
  return overrider ? { ...withOverrider(plan, overrider.resource), overrider } : plan;
}

/** The finding for a resource with more patches than the limit, if it has. */
export function tooManyPatches({ steps }: RenderPlan): Finding | undefined {
  const patches = steps.filter(({ action }) => action === 'patch');
  const first = patches[limits.patchesPerResource];
  return (
    first && { rule: 'out-of-range', path: first.path, message: pastPatchLimit(patches.length) }
  );
}

export function pastPatchLimit(count: number): string {
  return `There are ${count} patches, and the limit is ${limits.patchesPerResource}. Split the resource, or let one patch serve many pools with a placeholder.`;
}

type Basis = Pick<RenderPlan, 'resource' | 'template' | 'shape' | 'target' | 'pools'>;

function withTweaks(basis: Basis, tweaks: readonly Tweak[]): RenderPlan {
  const { resource, template, shape, target, pools } = basis;
  const tweaksFor = tweakFinder(tweaks);
  return {
    resource,
    template,
    shape,
    target,
    pools,
    tweaks,
    steps: stepsOfTweaks(tweaks),
    base: (identity) => baseOfSet(resource, template, identity),
    stepsFor: (pool) => stepsOfTweaks(tweaksFor(pool)),
  };
}

function withTopology(basis: Basis, set: TopologySet): RenderPlan {
  const placed = topologyPoolsOf(set).map((written, index) => {
    const { patch } = written;
    const path = [...topologyPath, index, 'patch'];
    return { written, index, steps: isObject(patch) ? [mergeStep(patch, path, basis)] : [] };
  });
  // Of two pools with one name the first counts.
  const byName = new Map(placed.toReversed().map((pool) => [pool.written.name, pool]));
  return {
    ...basis,
    tweaks: [],
    steps: placed.flatMap(({ steps }) => steps),
    base: (identity) => {
      const { name } = identity.pool;
      const pool = byName.get(name) ?? { written: { name }, index: placed.length };
      return baseOfTopology(set, basis.template, identity, pool, basis.target);
    },
    stepsFor: ({ name }) => byName.get(name)?.steps ?? [],
  };
}
