import type { Scope } from '@yurt-toolkit/core/kinds';
import type { Diagnostic } from '@yurt-toolkit/core/model';
import {
  diagnoseOutcome,
  isWithin,
  type Outcome,
  type Overlay,
  limitationsAmong,
  unbuilt,
} from '@yurt-toolkit/workspace';
import { ScopedResult } from '../manifest/scoped-result.js';

/** How long a file's findings wait for its builds, before those that need none are shown. */
const patienceMilliseconds = 3000;

const untrusted = 'the workspace is not trusted';
const outside = 'only what is inside a workspace folder is built';

interface Job {
  readonly overlay: Overlay;
  readonly cancellation: AbortController;
  state: 'awaited' | 'slow' | 'done';
  /** Until it is done, that of the build which it replaces. */
  outcome: Outcome | undefined;
}

export interface BuildsHost {
  /** Whether programs may be run on the files of the workspace folders. */
  readonly isTrusted: boolean;
  /** The workspace folder that holds a path. */
  rootAround(path: string): string | undefined;
  changed(): void;
  failed(error: unknown): void;
}

/** Why a file is checked less than it could be. */
export interface Limitation {
  /** Set if no edit to the repository can remove the cause. */
  readonly lastingCause?: string | undefined;
  readonly message: string;
}

/** The only place where the server runs a program. A build is kept while its input stays the same. */
export class Builds {
  private jobs = new Map<string, Job>();
  private readonly notBuilt = new WeakMap<Overlay, Outcome>();
  private readonly findings = new WeakMap<Outcome, ScopedResult<readonly Diagnostic[]>>();

  constructor(private readonly host: BuildsHost) {}

  /** Cancels every build that is stale or no longer wanted. `saved` holds paths changed on disk. */
  want(overlays: readonly Overlay[], saved: readonly string[] = []): void {
    const before = this.jobs;
    this.jobs = new Map();
    for (const overlay of new Set(overlays.filter((one) => !this.refusalOf(one)))) {
      const known = before.get(overlay.key);
      const holds = known && hasSameInput(known.overlay, overlay) && !hasChartAmong(overlay, saved);
      this.jobs.set(overlay.key, holds ? known : this.start(overlay, known?.outcome));
    }
    for (const [key, job] of before) if (this.jobs.get(key) !== job) job.cancellation.abort();
  }

  isAwaited(overlay: Overlay): boolean {
    return this.jobs.get(overlay.key)?.state === 'awaited';
  }

  isUnfinished(overlay: Overlay): boolean {
    return (this.jobs.get(overlay.key)?.state ?? 'done') !== 'done';
  }

  /** While an overlay is being built, that of its previous build. */
  outcomeOf(overlay: Overlay): Outcome {
    return this.jobs.get(overlay.key)?.outcome ?? this.withoutBuild(overlay);
  }

  withoutBuild(overlay: Overlay): Outcome {
    const outcome = this.notBuilt.get(overlay) ?? unbuilt(overlay, this.refusalOf(overlay));
    this.notBuilt.set(overlay, outcome);
    return outcome;
  }

  /** In all the files of an overlay. */
  findingsOf(outcome: Outcome, scope: Scope): readonly Diagnostic[] {
    const kept = this.findings.get(outcome) ?? new ScopedResult<readonly Diagnostic[]>();
    const found = kept.get(scope, (recorded) => diagnoseOutcome(outcome, { scope: recorded }));
    // A related place may be in a file outside the build, which moves on its own.
    if (found.some(({ related }) => related)) kept.forget();
    this.findings.set(outcome, kept);
    return found;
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
    return this.host.rootAround(node.file) === undefined ? outside : undefined;
  }

  private start(overlay: Overlay, outcome: Outcome | undefined): Job {
    // Files are read when first asked for, and the job must keep those of this moment.
    for (const path of overlay.node.uses.keys()) overlay.files.textOf(path);
    const job: Job = { overlay, outcome, cancellation: new AbortController(), state: 'awaited' };
    void this.run(job);
    return job;
  }

  private async run(job: Job): Promise<void> {
    const { host } = this;
    const { overlay } = job;
    const { signal } = job.cancellation;
    const patience = setTimeout(() => {
      job.state = 'slow';
      host.changed();
    }, patienceMilliseconds);
    try {
      const { buildOverlay } = await import('@yurt-toolkit/workspace/kustomize');
      job.outcome = await buildOverlay(overlay, {
        signal,
        from: host.rootAround(overlay.node.file),
      });
    } catch (error) {
      if (signal.aborted) return;
      job.outcome = { overlay, obstacle: "the build ended in an error (see the server's log)" };
      host.failed(error);
    } finally {
      clearTimeout(patience);
    }
    job.state = 'done';
    host.changed();
  }
}

function adviceFor(cause: string): string | undefined {
  if (cause === untrusted) return 'Trust the workspace to let kustomize run.';
  if (cause === outside) return "Open the repository's top folder.";
  return cause.endsWith('on PATH') ? 'Install it, and restart the editor.' : undefined;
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
