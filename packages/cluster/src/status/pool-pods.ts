import { type LiveObject, poolOfWorkload } from '@yurt-toolkit/core/live';
import { listAt, ownValue, textAt } from '@yurt-toolkit/core/model';
import type { Evidence } from './evidence.js';

const defaultContainerKey = 'kubectl.kubernetes.io/default-container';

export interface PoolPod {
  readonly name: string;
  readonly namespace: string | undefined;
  /** Init containers come last. */
  readonly containers: readonly string[];
  /** The one that kubectl would choose. */
  readonly defaultContainer: string;
}

/** The pods that a set, a daemon or a PlatformAdmin has in a pool, in order of name. */
export function podsInPool(owner: LiveObject, pool: string, evidence: Evidence): PoolPod[] {
  return [owner, ...evidence.componentSetsOf(owner)]
    .flatMap((set) => evidence.workloadsOf(set))
    .filter((workload) => poolOfWorkload(workload) === pool)
    .flatMap((workload) => evidence.podsOf(workload) ?? [])
    .map(describePod)
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
}

function describePod({ metadata, spec }: LiveObject): PoolPod {
  const containers = ['containers', 'initContainers']
    .flatMap((list) => listAt(spec, [list]))
    .flatMap((container) => textAt(container, ['name']) ?? []);
  const marked = ownValue(metadata.annotations, defaultContainerKey);
  const defaultContainer = containers.find((name) => name === marked) ?? containers[0] ?? '';
  return { name: metadata.name, namespace: metadata.namespace, containers, defaultContainer };
}
