import { isBehind, isReady, isUpdated } from '@yurt-toolkit/core/live';
import type { Child } from './children.js';

/** A workload in the `workloadSummary` of a status. */
interface Summary {
  readonly workloadName: string;
  readonly replicas: number;
  readonly readyReplicas: number;
  readonly availableCondition: string;
}

/** The sums over a resource's workloads that its status reports, kept up to date pool by pool. */
export class Census {
  readonly totals = {
    workloads: 0,
    ready: 0,
    updated: 0,
    replicas: 0,
    readyReplicas: 0,
    nameBytes: 0,
  };
  /** The selected pools that have no ready workload, with the workloads that they have. */
  readonly unready = new Map<string, readonly Child[]>();
  private readonly byPool = new Map<string, readonly Child[]>();
  /** By UID. An entry keeps its identity until it changes, so that two lists are quickly compared. */
  private readonly summaries = new Map<string, Summary>();
  /** Only one version of a status has it, so it is made on first use. */
  private replicas: Readonly<Record<string, number>> | undefined;

  constructor(private readonly revision: string) {}

  /** Replaces what is known of one pool. */
  count(pool: string, workloads: readonly Child[], isSelected: boolean): void {
    const before = this.byPool.get(pool) ?? [];
    const after = workloads.filter(({ metadata }) => !metadata.deletionTimestamp);
    for (const child of before) this.add(child, -1);
    for (const child of after) this.add(child, 1);
    if (after.length > 0) this.byPool.set(pool, after);
    else this.byPool.delete(pool);
    if (isSelected && !after.some(({ progress }) => isReady(progress)))
      this.unready.set(pool, after);
    else this.unready.delete(pool);

    if (before.at(-1)?.progress.wanted !== after.at(-1)?.progress.wanted) this.replicas = undefined;
    const uids = after.map(({ metadata }) => metadata.uid);
    for (const { metadata } of before) {
      if (!uids.includes(metadata.uid)) this.summaries.delete(metadata.uid);
    }
    for (const child of after) this.summaries.set(child.metadata.uid, summaryOf(child));
  }

  /** How many pools have a workload, apart from these. */
  poolsBesides(pools: ReadonlySet<string>): number {
    return this.byPool.size - [...pools].filter((pool) => this.byPool.has(pool)).length;
  }

  /** In the order of the workloads' names. */
  get workloadSummary(): readonly Summary[] {
    return [...this.summaries.values()].sort((left, right) =>
      left.workloadName < right.workloadName ? -1 : 1,
    );
  }

  get poolReplicas(): Readonly<Record<string, number>> {
    return (this.replicas ??= Object.fromEntries(
      [...this.byPool.values()].flat().map(({ pool, progress }) => [pool, progress.wanted]),
    ));
  }

  private add(child: Child, sign: 1 | -1): void {
    const { totals } = this;
    const { progress } = child;
    totals.workloads += sign;
    totals.nameBytes += sign * child.metadata.name.length;
    totals.replicas += sign * progress.wanted;
    totals.readyReplicas += sign * progress.ready;
    if (isReady(progress)) totals.ready += sign;
    if (!isBehind(child, this.revision) && isUpdated(progress)) totals.updated += sign;
  }
}

function summaryOf({ metadata, progress }: Child): Summary {
  return {
    workloadName: metadata.name,
    replicas: progress.existing,
    readyReplicas: progress.ready,
    availableCondition: progress.available,
  };
}
