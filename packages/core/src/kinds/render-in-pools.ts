import type { Resource, Target } from '@yurt-toolkit/schemas';
import type { Workload } from '../kubernetes/index.js';
import { getOrMake } from '../model/index.js';
import { isFramework } from './platform-admin/edgex/keys.js';
import type { ComponentSet, EdgexObject } from './platform-admin/edgex/objects.js';
import type { PlatformAdmin } from './platform-admin/edgex/request.js';
import { render } from './render.js';
import type { Rendering } from './shared/render/rendering.js';
import type { Scope } from './shared/scope.js';

/** A set comes from the plan for one scope and target, and many PlatformAdmins may share it. */
const workloadsBySet = new WeakMap<ComponentSet, Rendering>();

/** The YurtAppSets that a PlatformAdmin should own, or undefined if it cannot be rendered. */
export function componentSets(
  admin: PlatformAdmin,
  scope: Scope,
  target: Target,
): ComponentSet[] | undefined {
  const { objects, problems } = render(admin, scope, target);
  return problems.length > 0 ? undefined : objects.map(({ object }) => object).filter(isSet);
}

/**
 * What pools get in the end. That is `render`, except for a PlatformAdmin: its framework is left
 * out, and each of its YurtAppSets gives way to the workloads that the set makes.
 */
export function renderInPools(
  resource: Resource,
  scope: Scope,
  target: Target,
): Rendering<Workload | EdgexObject> {
  const rendering = render(resource, scope, target);
  if (resource.kind !== 'PlatformAdmin') return rendering;
  const sets = rendering.objects.map(({ object }) => object).filter(isSet);
  const inner = sets.map((set) => getOrMake(workloadsBySet, set, () => render(set, scope, target)));
  // A set may be shared with another PlatformAdmin, and so have further pools.
  const own = new Set(rendering.pools);
  const isOwn = ({ pool }: { readonly pool?: string }): boolean =>
    pool === undefined || own.has(pool);
  return {
    ...rendering,
    objects: [
      ...rendering.objects.filter(({ object }) => !isSet(object) && !isFramework(object)),
      ...inner.flatMap(({ objects }) => objects.filter(isOwn)),
    ],
    problems: [...rendering.problems, ...inner.flatMap(({ problems }) => problems.filter(isOwn))],
  };
}

function isSet(object: Workload | EdgexObject): object is ComponentSet {
  return object.kind === 'YurtAppSet';
}
