import { edgexKeys, poolsOfAdmin } from '@yurt-toolkit/core/kinds';
import { componentOf, isObserved, type LiveObject } from '@yurt-toolkit/core/live';
import { count, numberAt, ownValue, runtimeFor } from '@yurt-toolkit/core/model';
import { liveEntry } from '../facts/facts.js';
import type { Evidence } from './evidence.js';
import { type PoolHealth, progressing, ready } from './health.js';
import { judgePools } from './pools.js';

/** False if the embedded controller's last report was on an earlier spec. OpenYurt's never says. */
export function isAdminObserved(admin: LiveObject, { settings }: Evidence): boolean {
  const { annotations, generation } = admin.metadata;
  const reported = numberAt(admin, ['status', 'observedGeneration']) ?? 0;
  const observed = reported > 0 ? reported : ownValue(annotations, edgexKeys.observedAnnotation);
  const canTell = observed !== undefined && runtimeFor(settings, 'PlatformAdmin') === 'embedded';
  return !canTell || Number(observed) === generation;
}

/** Each of a PlatformAdmin's pools is as healthy as the worst of its components there. */
export function judgeAdminPools(admin: LiveObject, evidence: Evidence): PoolHealth[] {
  const resource = liveEntry(admin, evidence.settings)?.resource;
  const sets = evidence.componentSetsOf(admin);
  if (resource?.kind !== 'PlatformAdmin' || sets.length === 0) return [];
  const components = sets.map((set) => ({
    name: componentOf(set).name,
    isCurrent: isObserved(set),
    pools: new Map(judgePools(set, evidence).map((pool) => [pool.name, pool])),
  }));
  return [...new Set(poolsOfAdmin(resource))].sort().map((name): PoolHealth => {
    const waiting = components.flatMap(({ name: component, isCurrent, pools }) => {
      const found = pools.get(name) ?? progressing('It has no workload yet.');
      const isEarly = found.state === 'ready' && !isCurrent;
      const verdict = isEarly ? progressing('Its YurtAppSet has yet to be acted on.') : found;
      return verdict.state === 'ready' ? [] : [{ component, ...verdict }];
    });
    const worst = waiting.find(({ state }) => state === 'stuck') ?? waiting[0];
    if (worst === undefined) return { name, ...ready };
    const others = waiting.length > 1 ? ` and ${count(waiting.length - 1, 'other')}` : '';
    const reason = `${worst.component}${others}: ${worst.reason ?? 'Not ready.'}`;
    return { name, state: worst.state, reason };
  });
}
