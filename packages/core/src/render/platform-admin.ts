import type { Target } from '@yurt-toolkit/schemas';
import type { PlatformAdmin } from '../edgex/order.js';
import { valueAt } from '../model/index.js';
import type { Scope } from '../scope/index.js';
import type { EdgexObject } from './edgex-objects.js';
import { type EdgexPlan, type Installation, planEdgex } from './edgex-plan.js';
import type { Origin, Rendering } from './rendering.js';

const originOf = (): Origin => ({ source: 'controller', path: [] });

/** Remembered, because each PlatformAdmin of a namespace needs the plan for all of them. */
const plans = new WeakMap<Scope, Map<string, EdgexPlan>>();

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

/** The plan for a PlatformAdmin's namespace, with the PlatformAdmin's own share of it. */
export function planFor(
  admin: PlatformAdmin,
  scope: Scope,
  target: Target,
): EdgexPlan & { readonly installation: Installation | undefined } {
  const { name = '' } = admin.metadata;
  const namespace = namespaceOf(admin);
  const { catalogue, frameworks = [] } = scope.edgex ?? {};
  const plan = (): EdgexPlan => {
    const neighbours = scope
      .all('PlatformAdmin')
      .map(({ resource }) => resource)
      .filter((other) => namespaceOf(other) === namespace && other.metadata.name !== name);
    const framework = frameworks.findLast((configMap) => namespaceOf(configMap) === namespace);
    return planEdgex([admin, ...neighbours], { target, catalogue, framework });
  };
  const isInScope = scope.find('PlatformAdmin', name, namespace)?.resource === admin;
  const known = (isInScope ? plans.get(scope) : undefined) ?? new Map<string, EdgexPlan>();
  if (isInScope) plans.set(scope, known);
  const key = `${namespace} ${target.openyurt} ${target.kubernetes}`;
  const found = known.get(key) ?? plan();
  known.set(key, found);
  return { ...found, installation: found.installations.find((each) => each.admin === admin) };
}

function namespaceOf(object: unknown): string {
  const namespace = valueAt(object, ['metadata', 'namespace']);
  return typeof namespace === 'string' && namespace !== '' ? namespace : 'default';
}
