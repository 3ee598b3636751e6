import type { Kind } from '@yurt-toolkit/schemas';
import type { Scope } from '../../kinds/index.js';
import { formatPath, holdsVariable, type Scalar } from '../../model/index.js';
import { variablesIn } from './find.js';

/** The fields by which one resource finds another, or a part of it. */
const identifying = /name\b|namespace|pool|\btype\b/i;

/**
 * The scope less each kind of which it is unknown what the object would find there. Offline, rules
 * say nothing of a kind that is absent. Undefined if that leaves the scope as it is.
 */
export function certainScope(scope: Scope, object: unknown): Scope | undefined {
  const own = variablesIn(object).map(({ path }) => formatPath(path));
  const hasUnknownHome = own.includes('metadata.namespace') || own.includes('spec.nodePool');
  const hidden = new Set<Kind>();
  if (own.some((path) => path.includes('nodepoolSelector'))) hidden.add('NodePool');

  let text: string | undefined;
  const couldMatter = ({ path }: Scalar): boolean => {
    if (path[1] !== 'labels') return identifying.test(formatPath(path));
    text ??= JSON.stringify(object);
    return holdsVariable(path[2]) || text.includes(JSON.stringify(path[2]));
  };
  for (const { resource } of scope.withVariables ?? []) {
    if (resource === object || hidden.has(resource.kind)) continue;
    if (variablesIn(resource).some(couldMatter)) hidden.add(resource.kind);
  }

  if (hidden.size === 0 && !hasUnknownHome) return undefined;
  const hides = (kind: Kind): boolean =>
    hidden.has(kind) || (hasUnknownHome && kind !== 'NodePool');
  return {
    ...scope,
    all: (kind) => (hides(kind) ? [] : scope.all(kind)),
    find: (kind, name, namespace) => (hides(kind) ? undefined : scope.find(kind, name, namespace)),
  };
}
