import { availableParallelism } from 'node:os';
import { getOrMake } from '@yurt-toolkit/core/model';
import {
  isWithin,
  isWorthBuilding,
  limitationsAmong,
  nodesIn,
  type Outcome,
  type Overlay,
  unbuilt,
} from '@yurt-toolkit/workspace';
import type { Folders } from './folders.js';

/** How long a request waits for builds, before it is answered without them. */
const patienceMilliseconds = 3000;
/** Each announcement has every file judged again, so builds that end close together share one. */
const announcementMilliseconds = 1000;

const processors = availableParallelism();
const processorsInBackground = Math.ceil(processors / 2);

const untrusted = 'the workspace is not trusted';
const outside = 'only what is inside a workspace folder is built';

interface Job {
  readonly overlay: Overlay;
  /** The files beside its kustomizations that nothing deploys. They are input to its findings. */
  readonly leftOut: string;
  readonly refusal: string | undefined;
  /** Files outside the overlay can change this, as when a set moves into its namespace. */
  readonly isNeeded: boolean;
  cancellation?: AbortController;
  isDone: boolean;
  /** Until it is done, that of the build which it replaces. */
  outcome: Outcome | undefined;
}

export interface BuildsHost {
  /** Whether programs may be run on the files of the workspace folders. */
  readonly isTrusted: boolean;
  readonly folders: Folders;
  changed(): void;
  failed(error: unknown): void;
}

export interface WantedBuilds {
  /** Those that the open files need, the most urgent first. */
  readonly urgent: readonly Overlay[];
  readonly background: readonly Overlay[];
  /** The paths that have changed on disk. */
  readonly saved: readonly string[];
}

/** Why a file is checked less than it could be. */
interface Limitation {
  /** Set if no edit to the repository can remove the cause. */
  readonly lastingCause?: string | undefined;
  readonly message: string;
}

/** Runs kustomize. A build is kept while its input stays the same. */
export class Builds {
  private jobs = new Map<string, Job>();
  private queue: Job[] = [];
  private urgent = new Set<string>();
  private readonly running = new Set<Job>();
  private readonly notBuilt = new WeakMap<Overlay, Outcome>();
  private isHeld = false;
  /** Set while requests still wait for the builds. */
  private patience: NodeJS.Timeout | undefined;
  private announcement: NodeJS.Timeout | undefined;
  private announcedAt = -Infinity;

  constructor(private readonly host: BuildsHost) {}

  get unfinished(): number {
    return this.queue.length + this.running.size;
  }

  /** Cancels every build that is stale or no longer wanted. */
  want({ urgent, background, saved }: WantedBuilds): void {
    const before = this.jobs;
    this.jobs = new Map();
    this.urgent = new Set(urgent.map(({ key }) => key));
    for (const overlay of new Set([...urgent, ...background])) {
      const known = before.get(overlay.key);
      const job = this.jobFor(overlay, known?.outcome);
      const holds = known && hasSameInput(known, job) && !hasChartAmong(overlay, saved);
      this.jobs.set(overlay.key, holds ? known : job);
    }
    for (const job of this.running) {
      if (this.jobs.get(job.overlay.key) === job) continue;
      job.cancellation?.abort();
      this.running.delete(job);
    }
    this.queue = [...this.jobs.values()].filter((job) => !job.isDone && !this.running.has(job));
    this.isHeld = false;
    this.announcedAt = -Infinity;
    clearTimeout(this.patience);
    this.patience = setTimeout(() => {
      this.patience = undefined;
      if (this.unfinished > 0) this.host.changed();
    }, patienceMilliseconds).unref();
    this.startNext();
  }

  /** Starts no build before the next `want`, so that typing has the processors. */
  hold(): void {
    this.isHeld = true;
  }

  isAwaited(overlay: Overlay): boolean {
    return this.patience !== undefined && this.isUnfinished(overlay);
  }

  /** Whether the overlay with this key still concerns OpenYurt, and so is checked. */
  isNeeded(key: string): boolean {
    return this.jobs.get(key)?.isNeeded === true;
  }

  isUnfinished(overlay: Overlay): boolean {
    return this.jobs.get(overlay.key)?.isDone === false;
  }

  /** While an overlay is being built, that of its previous build. */
  outcomeOf(overlay: Overlay): Outcome {
    const refused = (): Outcome => unbuilt(overlay, this.refusalOf(overlay));
    return this.jobs.get(overlay.key)?.outcome ?? getOrMake(this.notBuilt, overlay, refused);
  }

  limitationsOf(overlays: readonly Overlay[]): Limitation[] {
    const outcomes = overlays.map((overlay) => this.outcomeOf(overlay));
    return [...limitationsAmong(outcomes)].map(([cause, message]) => {
      const advice = adviceFor(cause);
      return advice ? { lastingCause: cause, message: `${message} ${advice}` } : { message };
    });
  }

  private refusalOf({ node }: Overlay): string | undefined {
    if (!this.host.isTrusted) return untrusted;
    return this.host.folders.rootAround(node.file) === undefined ? outside : undefined;
  }

  private jobFor(overlay: Overlay, outcome: Outcome | undefined): Job {
    // Files are read when first asked for, and the job must keep those of this moment.
    for (const path of overlay.node.uses.keys()) overlay.files.textOf(path);
    const leftOut = nodesIn(overlay.node).flatMap(overlay.leftOutOf).join();
    const refusal = this.refusalOf(overlay);
    const input = { overlay, leftOut, refusal, isNeeded: isWorthBuilding(overlay) };
    return refusal === undefined && input.isNeeded
      ? { ...input, outcome, isDone: false }
      : { ...input, outcome: unbuilt(overlay, refusal), isDone: true };
  }

  private startNext(): void {
    for (let [job] = this.queue; job && !this.isHeld; [job] = this.queue) {
      const most = this.urgent.has(job.overlay.key) ? processors : processorsInBackground;
      if (this.running.size >= most) return;
      this.queue.shift();
      this.running.add(job);
      void this.run(job);
    }
  }

  private async run(job: Job): Promise<void> {
    const { host } = this;
    const { overlay } = job;
    const { signal } = (job.cancellation = new AbortController());
    try {
      const { buildOverlay } = await import('@yurt-toolkit/workspace/kustomize');
      const from = host.folders.rootAround(overlay.node.file);
      job.outcome = await buildOverlay(overlay, { signal, from });
    } catch (error) {
      if (signal.aborted) return;
      job.outcome = { overlay, obstacle: "the build ended in an error (see the server's log)" };
      host.failed(error);
    }
    job.isDone = true;
    this.running.delete(job);
    this.startNext();
    this.announce();
  }

  /** At once after the first build, and after the last urgent one and the last of all. */
  private announce(): void {
    const isUrgent = ({ overlay }: Job): boolean => this.urgent.has(overlay.key);
    const isLastUrgent = this.urgent.size > 0 && ![...this.running, ...this.queue].some(isUrgent);
    if (isLastUrgent) this.urgent.clear();
    const isDue = isLastUrgent || this.unfinished === 0;
    const delay = this.announcedAt + announcementMilliseconds - performance.now();
    clearTimeout(this.announcement);
    if (!isDue && delay > 0) {
      this.announcement = setTimeout(() => this.announce(), delay).unref();
      return;
    }
    this.announcedAt = performance.now();
    this.host.changed();
  }
}

function adviceFor(cause: string): string | undefined {
  if (cause === untrusted) return 'Trust the workspace to let kustomize run.';
  if (cause === outside) return "Open the repository's top folder.";
  return cause.endsWith('on PATH') ? 'Install it, and restart the editor.' : undefined;
}

function hasSameInput(earlier: Job, later: Job): boolean {
  const [before, now] = [earlier.overlay, later.overlay];
  const { uses } = before.node;
  const isSame = (path: string): boolean =>
    uses.has(path) && before.files.textOf(path) === now.files.textOf(path);
  return (
    earlier.leftOut === later.leftOut &&
    earlier.refusal === later.refusal &&
    earlier.isNeeded === later.isNeeded &&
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
