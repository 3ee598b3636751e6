import type { Target } from '@yurt-toolkit/schemas';
import { deepEqual, getOrMake, memoize, textAt } from '../../model/index.js';
import { lookupBy, namespaceOf } from '../shared/lookup.js';
import type { Origin, Rendering } from '../shared/render/rendering.js';
import type { Scope, ScopeEntry } from '../shared/scope.js';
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

const inNamespace = lookupBy<PlatformAdmin>((admin) => [namespaceOf(admin)]);
const byNamespace = memoize(
  (frameworks: readonly unknown[]) =>
    new Map(frameworks.map((one) => [textAt(one, ['metadata', 'namespace']) || 'default', one])),
);

/** By namespace and target. Remembered, because each PlatformAdmin needs the plan for all of them. */
const plansIn = memoize<Scope, Map<string, EdgexPlan>>(() => new Map());

export function adminsIn(scope: Scope, namespace: string): readonly ScopeEntry<PlatformAdmin>[] {
  return inNamespace(scope.all('PlatformAdmin'), namespace);
}

/** The plan for a PlatformAdmin's namespace, with the PlatformAdmin's own share of it. */
export function planFor(
  admin: PlatformAdmin,
  scope: Scope,
  target: Target,
): EdgexPlan & { readonly installation: Installation | undefined } {
  const { name } = admin.metadata;
  const namespace = namespaceOf(admin);
  const makePlan = (): EdgexPlan => {
    const admins = new Map(
      adminsIn(scope, namespace).map(({ resource }) => [resource.metadata.name, resource]),
    );
    const setting = {
      target,
      framework: frameworkIn(scope, namespace),
      catalogue: scope.edgex?.catalogue,
    };
    return planEdgex([...admins.set(name, admin).values()], setting);
  };
  const isInScope = deepEqual(scope.find('PlatformAdmin', name ?? '', namespace)?.resource, admin);
  const key = `${namespace} ${target.openyurt} ${target.kubernetes}`;
  const plan = isInScope ? getOrMake(plansIn(scope), key, makePlan) : makePlan();
  return { ...plan, installation: plan.installations.get(name) };
}

export function frameworkIn(scope: Scope, namespace: string): unknown {
  return scope.edgex?.frameworks && byNamespace(scope.edgex.frameworks).get(namespace);
}
