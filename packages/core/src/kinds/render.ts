import { findDefinition, isClean, type Resource, type Target } from '@yurt-toolkit/schemas';
import { withValue, type Workload } from '../kubernetes/index.js';
import { type Finding, mapPaths, ownValue, type Path, quote, quoteSome } from '../model/index.js';
import { decode } from '../schema/index.js';
import { staleLegacy, writtenForm } from './app-set/stored-form.js';
import type { EdgexObject } from './platform-admin/edgex/objects.js';
import type { PlatformAdmin } from './platform-admin/edgex/request.js';
import { renderPlatformAdmin } from './platform-admin/render.js';
import { rolloutKeys } from './rollout-plan/keys.js';
import { knowsOf } from './shared/lookup.js';
import { Build } from './shared/render/build.js';
import { workloadName } from './shared/render/names.js';
import { type Pool, poolsOf } from './shared/render/pools.js';
import { withQuirks } from './shared/render/quirks.js';
import {
  type RenderPlan,
  renderPlanAsRun,
  tooManyPatches,
  withItsOverrider,
} from './shared/render/render-plan.js';
import {
  emptyRendering,
  type Origin,
  type PoolRenders,
  type RenderedObject,
  type Rendering,
  type RenderProblem,
} from './shared/render/rendering.js';
import {
  isBetaSet,
  isRenderable,
  isTopologySet,
  ownsObjects,
  templateOf,
  type WorkloadResource,
} from './shared/render/resource.js';
import { revisionOf } from './shared/render/revision.js';
import type { Scope } from './shared/scope.js';

interface RenderOptions {
  /** The value of the revision labels. By default, the name that `revisionOf` gives. */
  readonly revision?: string | undefined;
  /** Shows what the target really builds, where a warning says that it departs from the render. */
  readonly hasQuirks?: boolean;
}

/**
 * The objects that a resource should own, given the NodePools and overriders of a scope. The
 * resource needs no defaults and may be malformed: what is wrong is returned, never thrown.
 */
export function render(
  resource: WorkloadResource,
  scope: Scope,
  target: Target,
  options?: RenderOptions,
): Rendering;
export function render(
  resource: Resource,
  scope: Scope,
  target: Target,
  options?: RenderOptions,
): Rendering<Workload | EdgexObject>;
export function render(
  resource: Resource,
  scope: Scope,
  target: Target,
  options: RenderOptions = {},
): Rendering<Workload | EdgexObject> {
  const definition = findDefinition(resource.apiVersion, resource.kind);
  if (definition === undefined || !ownsObjects(resource)) return emptyRendering();
  const { value, fatal } = isClean(definition, resource, target)
    ? { value: resource, fatal: [] }
    : decode(resource, definition.shape, target, definition);
  if (fatal.length > 0) return emptyRendering(fatal);
  if (resource.kind === 'PlatformAdmin') {
    return renderPlatformAdmin(value as PlatformAdmin, scope, target);
  }

  const stale = staleLegacy(value as WorkloadResource);
  if (stale) return emptyRendering([stale]);
  const { resource: written, storedPath } = writtenForm(value as WorkloadResource);
  const rendering = renderWritten(written, scope, target, options);
  if (storedPath === undefined) return rendering;
  const { inPools } = rendering;
  return {
    ...rendering,
    ...withStoredPaths(rendering, storedPath),
    inPools: inPools && ((pools) => withStoredPaths(inPools(pools), storedPath)),
  };
}

/** The pools that a resource selects, without rendering anything. `changed` is as for `poolsOf`. */
export function selectedPools(
  resource: Resource,
  scope: Scope,
  target: Target,
  changed?: ReadonlySet<string>,
): readonly Pool[] {
  return isRenderable(resource)
    ? poolsOf(writtenForm(resource).resource, scope, target, changed)
    : [];
}

/** Whether its pools are NodePools, and not just names in `spec.topology`. */
export function selectsNodePools(resource: WorkloadResource): boolean {
  return !isTopologySet(writtenForm(resource).resource);
}

function renderWritten(
  resource: WorkloadResource,
  scope: Scope,
  target: Target,
  options: RenderOptions,
): Rendering {
  const own = renderPlanAsRun(resource, scope, target);
  if (own === undefined) return emptyRendering([templateOf(resource) as Finding]);
  const plan = (options.hasQuirks ? withQuirks : withItsOverrider)(own, scope);
  const { overrider } = plan;
  const excess = tooManyPatches(plan);
  if (excess !== undefined) return emptyRendering([{ ...excess, overrider }]);

  const collisionCount = resource.status?.collisionCount ?? 0;
  const revision = options.revision ?? revisionOf(resource, collisionCount, target).name;
  const inPools = (pools: readonly Pool[]): PoolRenders => renderPools(plan, pools, revision);
  const pools = plan.pools.map(({ name }) => name);
  const named = isBetaSet(resource) && scope.complete ? new Set(resource.spec?.pools) : [];
  const absent = [...named].filter((name) => scope.find('NodePool', name) === undefined);
  return { pools, absent, ...inPools(plan.pools), notes: notesOn(plan, scope), overrider, inPools };
}

function renderPools(plan: RenderPlan, pools: readonly Pool[], revision: string): PoolRenders {
  const { resource, target, overrider } = plan;
  const objects: RenderedObject[] = [];
  const problems: RenderProblem[] = [];
  const poolByWorkload = new Map<string, string>();
  for (const pool of pools) {
    const name = workloadName(resource, pool.name);
    const rival = poolByWorkload.get(name);
    poolByWorkload.set(name, pool.name);
    const base = plan.base({ pool, name, revision });
    const build = new Build(base, plan.stepsFor(pool), pool, plan);
    if (build.failure !== undefined) {
      const { finding, step } = build.failure;
      problems.push({
        ...finding,
        pool: pool.name,
        ...(step.source === 'overrider' && { overrider }),
      });
    } else if (rival !== undefined) {
      const message = `The workloads of the pools ${quoteSome([rival, pool.name])} would both be called ${quote(name)}. Shorten the name of the ${resource.kind}.`;
      problems.push({ rule: 'generated-name-invalid', path: pool.path, message, pool: pool.name });
    } else {
      const originOf = (path: Path): Origin => build.originOf(path);
      objects.push({
        pool: pool.name,
        object: withRestart(build.workload, resource, target),
        originOf,
      });
    }
  }
  return { objects, problems };
}

function withRestart(workload: Workload, { metadata }: WorkloadResource, target: Target): Workload {
  const { restartedAt } = rolloutKeys;
  const time = ownValue(metadata.annotations, restartedAt);
  if (time === undefined || target.openyurt !== 'embedded') return workload;
  return withValue(workload, ['spec', 'template', 'metadata', 'annotations', restartedAt], time);
}

function notesOn({ resource, pools, tweaks }: RenderPlan, scope: Scope): string[] {
  if (isTopologySet(resource)) return pools.length > 0 ? [] : ['spec.topology lists no pools.'];
  const notes: string[] = [];
  const plain = pools.filter(({ entry }) => entry === undefined).map(({ name }) => name);
  if (plain.length > 0 && tweaks.some(({ selector }) => selector !== undefined)) {
    notes.push(
      `No NodePool was given for ${quoteSome(plain)}, so tweaks were matched as for a pool with no labels.`,
    );
  }
  if (plain.length > 0 && tweaks.some(({ patches }) => patches.some((step) => step.poolValues))) {
    notes.push(
      `No NodePool was given for ${quoteSome(plain)}, so the placeholders for its labels and annotations are not filled in.`,
    );
  }
  const hasSelector = resource.spec?.nodepoolSelector !== undefined;
  if (hasSelector && !knowsOf('NodePool', scope)) {
    notes.push('spec.nodepoolSelector has no NodePools to match, because none was given for it.');
  } else if (pools.length === 0 && hasSelector) {
    notes.push('spec.nodepoolSelector matches no NodePool.');
  } else if (pools.length === 0) {
    const hasNames = isBetaSet(resource) && (resource.spec?.pools?.length ?? 0) > 0;
    notes.push(hasNames ? 'No NodePool in spec.pools exists.' : 'No pool is named or selected.');
  }
  return notes;
}

function withStoredPaths(rendering: PoolRenders, storedPath: (path: Path) => Path): PoolRenders {
  const stored = (origin: Origin): Origin =>
    origin.source === 'resource' ? { ...origin, path: storedPath(origin.path) } : origin;
  return {
    objects: rendering.objects.map((rendered) => ({
      ...rendered,
      originOf: (path) => stored(rendered.originOf(path)),
    })),
    problems: rendering.problems.map((problem) =>
      problem.overrider ? problem : { ...problem, ...mapPaths(problem, storedPath) },
    ),
  };
}
