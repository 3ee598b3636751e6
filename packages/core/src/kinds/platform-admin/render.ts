import type { Target } from '@yurt-toolkit/schemas';
import { deepEqual, textAt } from '../../model/index.js';
import type { Origin, Rendering } from '../shared/render/rendering.js';
import type { Scope } from '../shared/scope.js';
import type { EdgexObject } from './edgex/objects.js';
import { type EdgexPlan, type Installation, planEdgex } from './edgex/plan.js';
import type { PlatformAdmin } from './edgex/request.js';

const originOf = (): Origin => ({ source: 'controller', path: [] });

export function renderPlatformAdmin(
  admin: PlatformAdmin,
  scope: Scope,
  target: Target,
): Rendering<EdgexObject> {
  const { framework, remarks, installation } = planFor(admin, scope, target);
  if (installation === undefined || installation.problem) {
    const problems = installation?.problem ? [installation.problem] : [];
    return { pools: installation?.pools ?? [], objects: [], problems, notes: [] };
  }
  const { pools, configMaps, components, lacks } = installation;
  const objects = [
    framework,
    ...configMaps,
    ...components.flatMap(({ service, set }) => [service, set]),
  ].flatMap((object) => (object ? [{ object, originOf }] : []));
  const notes = [...lacks, ...remarks, ...(pools.length === 0 ? ['No pool is named.'] : [])];
  return { pools, objects, problems: [], notes };
}

/** The PlatformAdmins of one namespace in a scope, by name, and their plans by target. */
interface NamespacePlans {
  readonly admins: Map<string | undefined, PlatformAdmin>;
  readonly plans: Map<string, EdgexPlan>;
  framework?: unknown;
}

/** Remembered, because each PlatformAdmin of a namespace needs the plan for all of them. */
const plansByScope = new WeakMap<Scope, Map<string, NamespacePlans>>();

/** The plan for a PlatformAdmin's namespace, with the PlatformAdmin's own share of it. */
export function planFor(
  admin: PlatformAdmin,
  scope: Scope,
  target: Target,
): EdgexPlan & { readonly installation: Installation | undefined } {
  const { name } = admin.metadata;
  const { admins, plans, framework } = plansIn(namespaceOf(admin), scope);
  const setting = { target, framework, catalogue: scope.edgex?.catalogue };
  const key = `${target.openyurt} ${target.kubernetes}`;
  const isInScope = deepEqual(admins.get(name), admin);
  const plan =
    (isInScope ? plans.get(key) : undefined) ??
    planEdgex([...new Map(admins).set(name, admin).values()], setting);
  if (isInScope) plans.set(key, plan);
  return { ...plan, installation: plan.installations.get(name) };
}

export function frameworkIn(scope: Scope, namespace: string): unknown {
  return plansIn(namespace, scope).framework;
}

function plansIn(namespace: string, scope: Scope): NamespacePlans {
  const known = plansByScope.get(scope);
  const all = known ?? new Map<string, NamespacePlans>();
  const at = (key: string): NamespacePlans => {
    const found = all.get(key) ?? { admins: new Map(), plans: new Map() };
    all.set(key, found);
    return found;
  };
  if (known === undefined) {
    for (const { resource } of scope.all('PlatformAdmin')) {
      at(namespaceOf(resource)).admins.set(resource.metadata.name, resource);
    }
    for (const each of scope.edgex?.frameworks ?? []) at(namespaceOf(each)).framework = each;
    plansByScope.set(scope, all);
  }
  return at(namespace);
}

function namespaceOf(object: unknown): string {
  return textAt(object, ['metadata', 'namespace']) || 'default';
}
