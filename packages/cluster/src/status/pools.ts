import { selectedPools } from '@yurt-toolkit/core/kinds';
import { listAt, type LiveObject, numberAt, textAt } from '@yurt-toolkit/core/live';
import { liveEntry } from '../facts/facts.js';
import { type Evidence, poolOf } from './evidence.js';
import { type PoolHealth, progressing, stuck, type Verdict } from './health.js';
import { describeWorkload, isObserved, judgeWorkload } from './workload.js';

/** Each pool that a workload resource selects, names or still has a workload in, by name. */
export function judgePools(object: LiveObject, evidence: Evidence): PoolHealth[] {
  const { scope, settings } = evidence;
  const entry = liveEntry(object, settings);
  const chosen = entry ? selectedPools(entry.resource, scope, entry.target) : [];
  const selected = new Map(chosen.map((pool) => [pool.name, pool]));
  const pools = evidence.workloadsOf(object).map((workload): PoolHealth => {
    const name = poolOf(workload);
    const isLeaving = entry !== undefined && scope.complete && !selected.has(name);
    const verdict = isLeaving
      ? progressing('The pool is no longer selected, and its workload is yet to be removed.')
      : withNodes(judgeWorkload(workload, evidence), selected.get(name)?.entry?.resource);
    return { name, ...verdict, workload: describeWorkload(workload) };
  });

  const covered = new Set(pools.map(({ name }) => name));
  const named = listAt(object, ['spec', 'pools']).filter((name) => typeof name === 'string');
  const isLegacy = textAt(object, ['spec', 'legacy', 'digest']) !== undefined;
  for (const name of new Set([...selected.keys(), ...(isLegacy || !entry ? [] : named)])) {
    if (covered.has(name)) continue;
    const verdict = selected.has(name)
      ? withoutWorkload(object)
      : stuck('There is no such NodePool. Create it, or take it out of spec.pools.');
    pools.push({ name, ...verdict });
  }
  return pools.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}

function withoutWorkload(object: LiveObject): Verdict {
  return isObserved(object)
    ? progressing('The controller has not created its workload. If that lasts, see its log.')
    : progressing('It has no workload yet.');
}

/** An empty pool is the commonest cause of pods that never start, and the plainest to state. */
function withNodes(verdict: Verdict, nodePool: unknown): Verdict {
  const readyNodes = numberAt(nodePool, ['status', 'readyNodeNum']);
  if (verdict.state === 'ready' || readyNodes !== 0) return verdict;
  const cause = 'The NodePool has no ready node.';
  return stuck(verdict.reason === undefined ? cause : `${cause} ${verdict.reason}`);
}
