import { availableParallelism } from 'node:os';
import { isWithin } from '@yurt-toolkit/workspace';
import { buildOverlays, type Outcome, type Overlay } from '@yurt-toolkit/workspace/repository';

/** The editor needs the machine too. */
const mostAtOnce = Math.min(availableParallelism(), 4);

interface Job {
  readonly overlay: Overlay;
  readonly cancellation: AbortController;
  state: 'waiting' | 'running' | 'done';
  /** Until it is done, that of the build which it replaces. */
  outcome: Outcome | undefined;
}

export interface BuildEvents {
  finished(): void;
  failed(error: unknown): void;
}

/** Stays the same from one state of a repository to the next. A file may hold several of Flux's. */
export function keyOf({ node }: Overlay): string {
  return `${node.file}:${node.place.document.line}`;
}

/** The only place where the server runs a program. A build is kept while its input stays the same. */
export class Builds {
  private jobs = new Map<string, Job>();

  constructor(private readonly events: BuildEvents) {}

  /** Cancels every build that is stale or no longer wanted. `saved` holds paths changed on disk. */
  want(overlays: readonly Overlay[], saved: readonly string[] = []): void {
    const before = this.jobs;
    this.jobs = new Map();
    for (const overlay of overlays) {
      const known = before.get(keyOf(overlay));
      const holds = known && hasSameInput(known.overlay, overlay) && !hasChartAmong(overlay, saved);
      this.jobs.set(keyOf(overlay), holds ? known : newJob(overlay, known?.outcome));
    }
    for (const [key, job] of before) if (this.jobs.get(key) !== job) job.cancellation.abort();
    this.startMore();
  }

  isUnfinished(overlay: Overlay): boolean {
    return (this.jobs.get(keyOf(overlay))?.state ?? 'done') !== 'done';
  }

  latestOutcome(overlay: Overlay): Outcome | undefined {
    return this.jobs.get(keyOf(overlay))?.outcome;
  }

  private startMore(): void {
    const jobs = [...this.jobs.values()];
    const free = mostAtOnce - jobs.filter(({ state }) => state === 'running').length;
    const waiting = jobs.filter(({ state }) => state === 'waiting');
    for (const job of waiting.slice(0, free)) void this.run(job);
  }

  private async run(job: Job): Promise<void> {
    const { overlay } = job;
    const { signal } = job.cancellation;
    job.state = 'running';
    try {
      [job.outcome] = await buildOverlays([overlay], { signal });
    } catch (error) {
      if (signal.aborted) return;
      job.outcome = { overlay, obstacle: "the build ended in an error (see the server's log)" };
      this.events.failed(error);
    }
    job.state = 'done';
    this.startMore();
    this.events.finished();
  }
}

function newJob(overlay: Overlay, outcome: Outcome | undefined): Job {
  // Files are read when first asked for, and the job must keep those of this moment.
  for (const path of overlay.node.uses.keys()) overlay.files.textOf(path);
  return { overlay, outcome, cancellation: new AbortController(), state: 'waiting' };
}

function hasSameInput(before: Overlay, now: Overlay): boolean {
  const { uses } = before.node;
  const isSame = (path: string): boolean =>
    uses.has(path) && before.files.textOf(path) === now.files.textOf(path);
  return (
    before.name === now.name &&
    before.settings === now.settings &&
    uses.size === now.node.uses.size &&
    [...now.node.uses.keys()].every(isSame)
  );
}

function hasChartAmong({ node }: Overlay, paths: readonly string[]): boolean {
  return node.charts.some((chart) =>
    paths.some((path) => isWithin(chart, path) || isWithin(path, chart)),
  );
}
