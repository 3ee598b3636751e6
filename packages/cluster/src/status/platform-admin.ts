import { edgexKeys, poolsOfAdmin } from '@yurt-toolkit/core/kinds';
import { componentOf, isObserved, type LiveObject } from '@yurt-toolkit/core/live';
import { count, numberAt, ownValue, runtimeFor } from '@yurt-toolkit/core/model';
import { liveEntry } from '../facts/facts.js';
import type { Evidence } from './evidence.js';
import { type PoolHealth, progressing, ready, type Verdict, type Version } from './health.js';
import { judgePools } from './pools.js';
import { isStuckForGood } from './standing.js';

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
    const parts = components.map(({ name: component, isCurrent, pools }) => {
      const found = pools.get(name) ?? { name, ...progressing('It has no workload yet.') };
      const isEarly = found.state === 'ready' && !isCurrent;
      const early = isEarly && progressing('Its YurtAppSet has yet to be acted on.');
      return { component, ...found, ...early };
    });
    return { name, ...worstOf(parts), ...contentOf(parts) };
  });
}

interface Part extends PoolHealth {
  readonly component: string;
}

function worstOf(parts: readonly Part[]): Verdict {
  const offline = parts.some((part) => part.offline) || undefined;
  const waiting = parts.filter(({ state }) => state !== 'ready');
  const worst =
    waiting.find(isStuckForGood) ?? waiting.find(({ state }) => state === 'stuck') ?? waiting[0];
  if (worst === undefined) return { ...ready, offline };
  const { component, state, cause, mayPass } = worst;
  const others = waiting.length > 1 ? ` and ${count(waiting.length - 1, 'other')}` : '';
  const reason = `${component}${others}: ${worst.reason ?? 'Not ready.'}`;
  return { state, reason, cause, mayPass, offline };
}

/** All components count as one version, which has no revision. */
function contentOf(parts: readonly Part[]): Pick<PoolHealth, 'running' | 'wanted' | 'behind'> {
  const imagesOf = (versions: readonly Version[]): string[] => [
    ...new Set(versions.flatMap(({ images }) => images)),
  ];
  const versions = parts.flatMap(({ running = [] }) => running);
  const pods = versions.reduce((sum, version) => sum + version.pods, 0);
  const running = pods > 0 ? [{ images: imagesOf(versions), pods }] : [];
  return {
    running: parts.some((part) => part.running) ? running : undefined,
    wanted: { images: imagesOf(parts.flatMap(({ wanted }) => wanted ?? [])) },
    behind: parts.some(({ behind }) => behind) || undefined,
  };
}
