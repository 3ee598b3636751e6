// Loaded only in a workspace that has a kustomization.
import type { Scope } from '@yurt-toolkit/core/kinds';
import type { Diagnostic, Settings } from '@yurt-toolkit/core/model';
import { isWithin, portablePath, type ProjectSettings } from '@yurt-toolkit/workspace';
import {
  isWorthBuilding,
  mergeFindings,
  type Outcome,
  type Overlay,
  Repository,
  type Role,
  topAbove,
} from '@yurt-toolkit/workspace/repository';
import type { FileSummary } from '../summary.js';
import { Builds } from './builds.js';
import { OverlayView } from './overlay-view.js';
import { refusals, type Shortfall, shortfallsAmong } from './shortfalls.js';

/** How long typing must pause before kustomize runs. */
const pauseMilliseconds = 200;
/** How long a file's findings wait for its builds, before those that need none are shown. */
const patienceMilliseconds = 3000;

export interface OverlaysHost {
  /** Whether programs may be run on the files of the workspace folders. */
  readonly isTrusted: boolean;
  project(): ProjectSettings;
  settingsFor(file: string): Settings;
  /** The workspace folder that holds a path. */
  rootAround(path: string): string | undefined;
  openText(file: string): string | undefined;
  openFiles(): Iterable<string>;
  /** The open files and the indexed ones. */
  knownFiles(): Iterable<string>;
  summaries(): ReadonlyMap<string, FileSummary>;
  changed(): void;
  failed(error: unknown): void;
}

/** The workspace's kustomizations, and the builds of those that the open files need. */
export class Overlays {
  private repository: Repository | undefined;
  private searched: readonly string[] = [];
  /** From each of the repository's overlays to its copy with the editor's settings. */
  private overlays = new Map<Overlay, Overlay>();
  private readonly builds: Builds;
  private readonly views = new WeakMap<Outcome | Overlay, OverlayView>();
  /** The paths that have changed on disk since the last refresh. */
  private saved: string[] = [];
  /** Whether an open file may differ from the text that its findings are for. */
  private isStale = false;
  private refreshTimer: NodeJS.Timeout | undefined;
  private patienceTimer: NodeJS.Timeout | undefined;

  /** `kustomizedFolders` gives those of the kustomizations that are nearest to the known files. */
  constructor(
    private readonly host: OverlaysHost,
    private readonly kustomizedFolders: () => Iterable<string>,
  ) {
    this.builds = new Builds({
      finished: () => host.changed(),
      failed: (error) => host.failed(error),
    });
  }

  roleOf(file: string): Role {
    return this.repository?.roleOf(file) ?? 'manifest';
  }

  /** Whether what is known of a file's overlays is about to be replaced. */
  isPending(file: string): boolean {
    if (this.isStale && this.uses(file)) return true;
    return this.patienceTimer !== undefined && this.isBuilding(file);
  }

  uses(file: string): boolean {
    return this.overlaysOf(file).length > 0;
  }

  all(): OverlayView[] {
    return [...this.overlays.values()].map((overlay) => this.viewOf(overlay));
  }

  /** While an overlay is being built, its view is that of its previous build. */
  of(file: string): OverlayView[] {
    return this.overlaysOf(file).map((overlay) => this.viewOf(overlay));
  }

  findingsIn(file: string, scopeOf: (view: OverlayView) => Scope): Diagnostic[] {
    const results = this.overlaysOf(file).map((overlay) => {
      // The lines of an earlier build are no longer those of the file.
      const view = this.builds.isUnfinished(overlay) ? this.unbuilt(overlay) : this.viewOf(overlay);
      const own = view.findings(scopeOf(view)).filter((finding) => finding.file === file);
      return [view.outcome, own] as const;
    });
    return mergeFindings(results).get(file) ?? [];
  }

  shortfallsOf(file: string): Shortfall[] {
    return shortfallsAmong(this.of(file).map(({ outcome }) => outcome));
  }

  /** Holds back the findings of overlays until typing has paused, and the repository is read anew. */
  textChanged(): void {
    this.isStale = true;
    clearTimeout(this.refreshTimer);
    this.refreshTimer = undefined;
    this.reconsider();
  }

  /** Takes another look at the repository soon. Files that keep changing do not put that off. */
  reconsider(savedPath?: string): void {
    if (savedPath !== undefined) this.saved.push(savedPath);
    this.refreshTimer ??= setTimeout(() => this.refresh(), pauseMilliseconds);
  }

  hasSearched(folder: string): boolean {
    return this.searched.some((top) => isWithin(top, folder));
  }

  stop(): void {
    clearTimeout(this.refreshTimer);
    clearTimeout(this.patienceTimer);
    this.builds.want([]);
  }

  /** Reads the repository anew, and starts the builds that have become necessary. */
  refresh(): void {
    const { host } = this;
    clearTimeout(this.refreshTimer);
    this.refreshTimer = undefined;
    this.isStale = false;
    try {
      this.readRepository();
      this.builds.want(this.wanted(), this.saved.splice(0));
    } catch (error) {
      host.failed(error);
    }
    clearTimeout(this.patienceTimer);
    this.patienceTimer = setTimeout(() => {
      this.patienceTimer = undefined;
      if ([...host.openFiles()].some((file) => this.isBuilding(file))) host.changed();
    }, patienceMilliseconds);
    host.changed();
  }

  private isBuilding(file: string): boolean {
    return this.overlaysOf(file).some((overlay) => this.builds.isUnfinished(overlay));
  }

  private readRepository(): void {
    const { host } = this;
    this.searched = this.tops();
    const repository = new Repository({
      tops: this.searched,
      settings: host.project(),
      nameOf: (path) => path,
      overlayNameOf: (path) => {
        const root = host.rootAround(path);
        return root === undefined ? path : portablePath(root, path) || '.';
      },
      openText: (file) => host.openText(file),
    });
    const found = new Set([...host.knownFiles()].flatMap((file) => repository.overlaysOf(file)));
    this.repository = repository;
    // The editor's settings lie under those of the repository.
    this.overlays = new Map(
      [...found].map((one) => [one, { ...one, settings: host.settingsFor(one.node.file) }]),
    );
  }

  /** As for `validate`, a base is judged through overlays outside the workspace folder too. */
  private tops(): string[] {
    const tops = new Set(
      [...this.kustomizedFolders()].flatMap((folder) => [
        topAbove(folder),
        this.host.rootAround(folder) ?? folder,
      ]),
    );
    const outermost: string[] = [];
    for (const top of [...tops].sort()) {
      if (!outermost.some((other) => isWithin(other, top))) outermost.push(top);
    }
    return outermost;
  }

  /** Those of the open files, and then those whose pools may serve them. */
  private wanted(): Overlay[] {
    const { host } = this;
    const open = [...host.openFiles()];
    const summaries = host.summaries();
    const hasDeclared = open.some((file) => host.project().environmentOf(file) !== undefined);
    const lendsPools = ({ node }: Overlay): boolean => {
      const own = [...node.uses.keys()].flatMap((path) => summaries.get(path) ?? []);
      const keepsThem = !hasDeclared && own.some(({ usesPools }) => usesPools);
      return !keepsThem && own.some(({ pools }) => pools.length > 0);
    };
    const used = open.flatMap((file) => this.overlaysOf(file));
    const lenders = [...this.overlays.values()].filter(lendsPools);
    return [...new Set([...used, ...lenders])].filter(
      (overlay) => this.refusalOf(overlay) === undefined,
    );
  }

  private refusalOf({ node }: Overlay): string | undefined {
    if (!this.host.isTrusted) return refusals.untrusted;
    const isInside = this.host.rootAround(node.file) !== undefined;
    return isInside ? undefined : refusals.outside;
  }

  private overlaysOf(file: string): Overlay[] {
    return (this.repository?.overlaysOf(file) ?? []).flatMap((one) => this.overlays.get(one) ?? []);
  }

  private viewOf(overlay: Overlay): OverlayView {
    const outcome = this.builds.latestOutcome(overlay);
    return outcome ? this.remembered(outcome, () => outcome) : this.unbuilt(overlay);
  }

  private unbuilt(overlay: Overlay): OverlayView {
    return this.remembered(overlay, () => {
      const refusal = this.refusalOf(overlay);
      return { overlay, obstacle: refusal && isWorthBuilding(overlay) ? refusal : undefined };
    });
  }

  private remembered(key: Outcome | Overlay, outcomeOf: () => Outcome): OverlayView {
    let view = this.views.get(key);
    if (view === undefined) {
      const outcome = outcomeOf();
      view = new OverlayView(outcome, this.host.rootAround(outcome.overlay.node.file));
      this.views.set(key, view);
    }
    return view;
  }
}
