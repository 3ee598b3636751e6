import { asConverted } from '@yurt-toolkit/core/kinds';
import { withValue } from '@yurt-toolkit/core/kubernetes';
import { nodeLabel } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import type { Loose } from '../oracle/seeds.js';

const mostPools = 4;

/**
 * A v1alpha1 set that is converted back during admission goes through a Go map, which leaves each
 * NodePool once, in a random order. Gives each set that may result. Anything else stays as it is.
 */
export function poolOrdersOf(set: Loose, target: Target): Loose[] {
  const converted: Loose = asConverted(set, target);
  if (converted === set || converted.spec.revisionHistoryLimit !== undefined) return [set];
  const tweaks: Loose[] = converted.spec.workload.workloadTweaks;
  const pools = [...new Set(converted.spec.pools)].map((name) => ({
    name,
    replicas: tweaks.findLast((tweak) => tweak.pools.includes(name)).tweaks.replicas,
    nodeSelectorTerm: { matchExpressions: [{ key: nodeLabel, operator: 'In', values: [name] }] },
  }));
  const orders = pools.length > mostPools ? [pools] : permutationsOf(pools);
  return orders.map((order) => withValue(set, ['spec', 'topology', 'pools'], order));
}

function permutationsOf<T>(items: T[]): T[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((item, at) =>
    permutationsOf(items.toSpliced(at, 1)).map((rest) => [item, ...rest]),
  );
}
