import { workloadKinds } from '@yurt-toolkit/schemas';
import { identify, isComponentSet, type Scope } from '../kinds/index.js';
import { adminsOf, diffPlatformAdmins } from './platform-admins.js';
import { diffPools } from './pools.js';
import { withReplacedClaims } from './replacement.js';
import { underPlan } from './staging.js';
import type { ResourceDiff, Running, Side } from './types.js';

/**
 * The pools of every workload resource in either scope. One that is the same in both is judged
 * too, since a NodePool or an overrider may have changed under it.
 */
export function diffResources(before: Scope, after: Scope, running?: Running): ResourceDiff[] {
  const [old, next] = [sidesOf(before), sidesOf(after)];
  const edgex = diffPlatformAdmins(before, after, running);
  const plain = [...new Map([...old, ...next])]
    .filter(([identity]) => !edgex.has(identity))
    .map(([identity, { resource, target }]) => {
      const [from, to] = [old.get(identity), next.get(identity)];
      const forBoth = from?.target.variables ? { ...target, variables: true } : target;
      const { pools, hold } = diffPools(from, to && { ...to, target: forBoth }, running);
      const staged = to ? underPlan(to, pools, running) : { pools };
      const owners = isComponentSet(resource) ? adminsOf(resource, after) : [resource];
      // Nothing holds the deletion of the resource itself.
      return { resource, target, owners, ...staged, hold: to && hold, isGone: !to };
    });
  return withReplacedClaims([...plain, ...edgex.values()]);
}

function sidesOf(scope: Scope): Map<string, Side> {
  const entries = workloadKinds.flatMap((kind) => scope.all(kind));
  return new Map(
    entries.map(({ resource, target }) => [identify(resource), { resource, scope, target }]),
  );
}
