import type { Resource, Target } from '@yurt-toolkit/schemas';
import { identityOf, type Scope } from '../kinds/index.js';
import { diffPlatformAdmins } from './platform-admins.js';
import { diffPools, type PoolDiff, type Side } from './pools.js';

export interface ResourceDiff {
  /** The new resource, or the old one if it is removed. */
  readonly resource: Resource;
  readonly pools: readonly PoolDiff[];
}

const workloadKinds = ['YurtAppSet', 'YurtAppDaemon', 'UnitedDeployment'] as const;

/**
 * The pools of every workload resource in either scope. One that is the same in both is judged
 * too, since a NodePool or an overrider may have changed under it.
 */
export function diffResources(before: Scope, after: Scope): ResourceDiff[] {
  const [old, next] = [sidesOf(before), sidesOf(after)];
  const edgex = diffPlatformAdmins(before, after);
  const plain = [...new Map([...old, ...next])]
    .filter(([identity]) => !edgex.has(identity))
    .map(([identity, { resource, target }]) => {
      const from = old.get(identity);
      const forBoth = from?.target.variables ? { ...target, variables: true } : target;
      return { resource, pools: diffPools(from, next.get(identity), forBoth) };
    });
  return [...plain, ...edgex.values()];
}

function sidesOf(scope: Scope): Map<string, Side & { readonly target: Target }> {
  const sides = new Map<string, Side & { readonly target: Target }>();
  for (const { resource, target } of workloadKinds.flatMap((kind) => scope.all(kind))) {
    const { name = '', namespace } = resource.metadata;
    sides.set(identityOf(resource.kind, name, namespace), { resource, scope, target });
  }
  return sides;
}
