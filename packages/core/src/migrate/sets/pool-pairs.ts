import { choosePools, type Pool, wellKnownKeys, type WorkloadResource } from '../../kinds/index.js';
import { selectorPath, topologyPath } from '../../kinds/shared/render/keys.js';
import { nodePoolsOf, plainPool, poolsOf } from '../../kinds/shared/render/pools.js';
import { isTopologySet, topologyPoolsOf } from '../../kinds/shared/render/resource.js';
import { type Path, quote, quoteSome } from '../../model/index.js';
import { type Job, refusal, type Remark } from '../draft.js';

/** A place where one workload runs, before the migration and after it. */
export interface PoolPair {
  readonly before: Pool;
  readonly after: Pool;
  /** Its entry under `spec.topology.pools`, and there the name of its NodePool. */
  readonly entry?: { readonly path: Path; readonly namePath: Path };
  /** It stands for every NodePool that the input does not name. */
  readonly isStandIn?: boolean;
}

export interface PoolPairs {
  readonly pairs: readonly PoolPair[];
  readonly refusals: readonly Remark[];
}

export function poolPairsOf(job: Job<WorkloadResource>): PoolPairs {
  return isTopologySet(job.resource) ? topologyPairs(job) : daemonPairs(job);
}

function topologyPairs({ resource, scope, to }: Job<WorkloadResource>): PoolPairs {
  const pairs: PoolPair[] = [];
  const refusals: Remark[] = [];
  const userOf = new Map<string, string>();
  const names = new Set<string>();
  for (const [index, pool] of topologyPoolsOf(resource).entries()) {
    const path = [...topologyPath, index];
    const nodePools = nodePoolsOf(pool);
    const [first] = nodePools;
    const distinct = [...new Set(nodePools.map(({ name }) => name))];
    const clashing = first && userOf.get(first.name);
    const named = `The pool ${quote(pool.name)}`;
    if (first === undefined) {
      const message = `${named} is not chosen by "${wellKnownKeys.nodeLabel} In [NAME]", and v1beta1 runs workloads only in NodePools. Put its nodes in a NodePool, and select that.`;
      refusals.push(refusal([...path, 'nodeSelectorTerm'], message));
    } else if (distinct.length > 1) {
      const message = `${named} spreads one workload over the NodePools ${quoteSome(distinct)}, and v1beta1 makes one for each NodePool. Split it into a pool for each, and share out the replicas.`;
      refusals.push(refusal([...path, ...first.path.slice(0, -1)], message));
    } else if (names.has(pool.name)) {
      const message = `${named} is listed twice. Remove or rename one of the two.`;
      refusals.push(refusal([...path, 'name'], message));
    } else if (clashing !== undefined) {
      const message = `${named} shares the NodePool ${quote(first.name)} with the pool ${quote(clashing)}, and v1beta1 makes one workload for each NodePool. Move one of them to a YurtAppSet of its own.`;
      refusals.push(refusal([...path, ...first.path], message));
    } else {
      userOf.set(first.name, pool.name);
      const [after = plainPool(first.name, selectorPath)] = choosePools(
        [first],
        undefined,
        scope,
        to,
      );
      const before = { ...after, name: pool.name, path: [...path, 'name'] };
      pairs.push({ before, after, entry: { path, namePath: [...path, ...first.path] } });
    }
    names.add(pool.name);
  }
  return { pairs, refusals };
}

/** The NodePools that are known, those that only the overrider names, and one for all others. */
function daemonPairs({ resource, overrider, scope, from, to }: Job<WorkloadResource>): PoolPairs {
  const before = poolsOf(resource, scope, from);
  const after = poolsOf(resource, scope, to);
  const [old, next] = [before, after].map((pools) => new Set(pools.map(({ name }) => name)));
  const moved = [...before, ...after].filter(({ name }) => old?.has(name) !== next?.has(name));
  const message = `The releases label NodePools differently, so this selector would choose otherwise for ${quoteSome(moved.map(({ name }) => name))}. Select by a label that the NodePools' manifests state.`;

  const named = new Set(overrider?.entries.flatMap(({ pools }) => pools));
  const unknown = [...named].filter((name) => !/^[*-]/.test(name) && !scope.find('NodePool', name));
  const pairs = [...after, ...unknown.map((name) => plainPool(name, selectorPath))].map(unchanged);
  const standIn = { ...unchanged(plainPool('any-other-pool', selectorPath)), isStandIn: true };
  const refusals = moved.length > 0 ? [refusal(selectorPath, message)] : [];
  return { pairs: [...pairs, standIn], refusals };
}

export function unchanged(pool: Pool): PoolPair {
  return { before: pool, after: pool };
}
