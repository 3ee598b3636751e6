import { type LiveObject, poolOfWorkload } from '@yurt-toolkit/core/live';
import { byName, listAt, numberAt, ownValue, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { Evidence } from './evidence.js';

const defaultContainerKey = 'kubectl.kubernetes.io/default-container';
const signsOfRun = [
  ['state', 'running'],
  ['state', 'terminated'],
  ['lastState', 'terminated'],
];

export interface PoolPod {
  readonly name: string;
  readonly namespace: string | undefined;
  /** Init containers come last. */
  readonly containers: readonly string[];
  /** The one that kubectl would choose. */
  readonly defaultContainer: string;
  /** For each container that has a log, a text that changes whenever it starts again. */
  readonly runs: ReadonlyMap<string, string>;
}

/** The pods that a set, a daemon or a PlatformAdmin has in a pool, in order of name. */
export function podsInPool(owner: LiveObject, pool: string, evidence: Evidence): PoolPod[] {
  return [owner, ...evidence.componentSetsOf(owner)]
    .flatMap((set) => evidence.workloadsOf(set))
    .filter((workload) => poolOfWorkload(workload) === pool)
    .flatMap((workload) => evidence.podsOf(workload) ?? [])
    .map(describePod)
    .sort(byName);
}

function describePod({ metadata, spec, status }: LiveObject): PoolPod {
  const containers = ['containers', 'initContainers']
    .flatMap((list) => listAt(spec, [list]))
    .flatMap((container) => textAt(container, ['name']) ?? []);
  const marked = ownValue(metadata.annotations, defaultContainerKey);
  const defaultContainer = containers.find((name) => name === marked) ?? containers[0] ?? '';
  const runs = ['containerStatuses', 'initContainerStatuses']
    .flatMap((list) => listAt(status, [list]))
    .filter((one) => signsOfRun.some((path) => valueAt(one, path)))
    .map(
      (one) =>
        [
          textAt(one, ['name']) ?? '',
          `${metadata.uid} ${numberAt(one, ['restartCount']) ?? 0}`,
        ] as const,
    );
  const { name, namespace } = metadata;
  return { name, namespace, containers, defaultContainer, runs: new Map(runs) };
}
