import { ownValue } from '../../model/index.js';
import { qualifiedKind } from '../shared/objects.js';
import type { Scope } from '../shared/scope.js';

/** The annotations by which a set or daemon joins a plan, and by which its rollout is steered. */
export const rolloutKeys = {
  plan: 'yurt-toolkit/rollout-plan',
  /** `true` while no pool may start. */
  paused: 'yurt-toolkit/rollout-paused',
  /** The `approval` of the rollout that waits. */
  approved: 'yurt-toolkit/rollout-approved',
  /** The id of the rollout to take back. */
  aborted: 'yurt-toolkit/rollout-aborted',
  /** The id of the halted rollout to begin again. */
  retried: 'yurt-toolkit/rollout-retried',
  /** Copied to the pods, so that a new value restarts them. */
  restartedAt: 'yurt-toolkit/restarted-at',
} as const;

export function planNameOf(resource: {
  readonly metadata: { readonly annotations?: Readonly<Record<string, string>> | undefined };
}): string | undefined {
  return ownValue(resource.metadata.annotations, rolloutKeys.plan);
}

/** Among a scope's objects. Like a namespace's objects, a plan serves the folders around its own. */
export const planKind = qualifiedKind('rollouts.yurt-toolkit/v1alpha1', 'RolloutPlan');

/** Unchecked. */
export function findPlan(scope: Scope, name: string): unknown {
  return scope.find('RolloutPlan', name)?.resource ?? scope.object(planKind, name)?.value;
}
