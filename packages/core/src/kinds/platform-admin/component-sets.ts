// What PlatformAdmins add to a namespace, for the rules that judge what runs there.
import type { Scope, ScopeEntry } from '../shared/scope.js';
import type { ComponentSet } from './edgex/objects.js';
import { adminsIn, frameworkIn, planFor } from './render.js';

/** Otherwise the components may have been edited on the cluster, in ways that are not seen. */
export function knowsComponents(scope: Scope, namespace: string): boolean {
  return scope.complete || frameworkIn(scope, namespace) !== undefined;
}

/** Those of the input's PlatformAdmins. A set that several share is listed for each. */
export function componentSetsIn(scope: Scope, namespace: string): ScopeEntry<ComponentSet>[] {
  return adminsIn(scope, namespace).flatMap(({ resource, target, place }) => {
    const components = place && planFor(resource, scope, target).installation?.components;
    return (components ?? []).flatMap(({ set }) => (set ? { resource: set, target } : []));
  });
}

export function makesConfigMap(name: string, namespace: string, scope: Scope): boolean {
  const [admin] = adminsIn(scope, namespace);
  if (admin === undefined) return false;
  // Each edition has one of these, also one whose catalogue is not at hand.
  if (name.startsWith('common-variable')) return true;
  const { installations } = planFor(admin.resource, scope, admin.target);
  return [...installations.values()].some(({ configMaps }) =>
    configMaps.some(({ metadata }) => metadata.name === name),
  );
}
