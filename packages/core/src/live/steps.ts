import {
  isBetaSet,
  type RenderedObject,
  type Rendering,
  type RenderProblem,
  templateOf,
  writtenForm,
  type WorkloadResource,
} from '../kinds/index.js';
import { groupBy } from '../model/index.js';
import { oldestFirst, type PoolWorkload } from './workload.js';

/** What happens to one workload, or in a pool that has none. */
export type Step<W = PoolWorkload> = WriteStep<W> | Deletion<W> | KeepStep<W>;

export type WriteStep<W = PoolWorkload> =
  | {
      readonly action: 'create';
      readonly pool: string;
      readonly rendered: RenderedObject;
      readonly workload?: undefined;
    }
  /** `planUpdate` says what changes, if anything does. */
  | {
      readonly action: 'update';
      readonly pool: string;
      readonly rendered: RenderedObject;
      readonly workload: W;
    };

export interface Deletion<W = PoolWorkload> {
  readonly action: 'delete';
  readonly pool: string;
  readonly workload: W;
  /**
   * `superseded`: the pool has or gets another workload, which must be there first.
   * `left-over`: it is that of an earlier resource of the same name, and in the way.
   */
  readonly cause: 'deselected' | 'superseded' | 'left-over';
  readonly isConfirmed?: boolean;
}

export interface KeepStep<W = PoolWorkload> {
  readonly action: 'keep';
  readonly pool: string;
  readonly workload?: W | undefined;
  /** `has-nodes`: its NodePool is gone, but nodes still carry the pool's label. */
  readonly cause: 'problem' | 'terminating' | 'held' | 'has-nodes';
  readonly problem?: Omit<RenderProblem, 'pool'>;
}

export interface Pools<W> {
  /** As it is stored, or as it will be. */
  readonly resource: WorkloadResource;
  readonly rendering: Rendering;
  /** Those that the resource controls. */
  readonly workloads: readonly W[];
  /** A workload without an owner that a pool should take in place of a new one. */
  readonly adoptable?: (rendered: RenderedObject) => W | undefined;
}

/** What would bring each pool in line with the render, before any removal is judged. */
export function stepsFor<W extends PoolWorkload>(pools: Pools<W>): Step<W>[] {
  const { rendering, workloads } = pools;
  const running = groupBy(workloads, ({ pool }) => [pool]);
  const take = (pool: string): W[] => {
    const own = running.get(pool) ?? [];
    running.delete(pool);
    return own;
  };

  // Without a render the pools are not known, and so none counts as deselected.
  const fatal = rendering.problems.find(({ pool }) => pool === undefined);
  if (fatal) return workloads.map((workload) => blocked(workload.pool, workload, fatal));
  return [
    ...rendering.problems.map(({ pool = '', ...problem }) => blocked(pool, take(pool)[0], problem)),
    ...rendering.objects.flatMap((rendered) => provide(rendered, take(rendered.pool ?? ''), pools)),
    ...[...running.values()].flat().map((workload) => remove(workload, 'deselected')),
  ];
}

function provide<W extends PoolWorkload>(
  rendered: RenderedObject,
  running: readonly W[],
  { resource, adoptable }: Pools<W>,
): Step<W>[] {
  const { pool = '', object } = rendered;
  const [oldest] = oldestFirst(running, object.kind);
  const own = oldest?.kind === object.kind ? oldest : undefined;
  if (oldest && !own && isBetaSet(writtenForm(resource).resource)) {
    return [blocked(pool, oldest, kindChanged(resource, oldest.kind))];
  }
  if (own?.metadata.deletionTimestamp) {
    return [{ action: 'keep', pool, workload: own, cause: 'terminating' }];
  }
  const workload = own ?? adoptable?.(rendered);
  return [
    workload
      ? { action: 'update', pool, rendered, workload }
      : { action: 'create', pool, rendered },
    ...running.filter((other) => other !== own).map((other) => remove(other, 'superseded')),
  ];
}

function remove<W extends PoolWorkload>(workload: W, cause: Deletion['cause']): Step<W> {
  const { pool, metadata } = workload;
  return metadata.deletionTimestamp
    ? { action: 'keep', pool, workload, cause: 'terminating' }
    : { action: 'delete', pool, workload, cause };
}

function blocked<W>(pool: string, workload: W | undefined, problem: RenderProblem): Step<W> {
  return { action: 'keep', pool, workload, cause: 'problem', problem };
}

function kindChanged(resource: WorkloadResource, kind: string): RenderProblem {
  const message = `This YurtAppSet runs ${kind}s, and that cannot change. Restore the template, or create a set with another name.`;
  return { rule: 'forbidden-workload-update', path: templateOf(resource).path, message };
}
