import { qualifiedKind } from '../shared/objects.js';
import type { Scope } from '../shared/scope.js';

/** Among a scope's objects. Like a namespace's objects, a plan serves the folders around its own. */
export const planKind = qualifiedKind('rollouts.yurt-toolkit/v1alpha1', 'RolloutPlan');

/** Unchecked. */
export function findPlan(scope: Scope, name: string): unknown {
  return scope.find('RolloutPlan', name)?.resource ?? scope.object(planKind, name)?.value;
}
