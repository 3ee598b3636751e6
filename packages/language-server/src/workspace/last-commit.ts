import { unwatchFile, watchFile } from 'node:fs';
import {
  identify,
  type Scope,
  type ScopeEntry,
  type WorkloadResource,
} from '@yurt-toolkit/core/kinds';
import { getOrMake, type Settings, UserError } from '@yurt-toolkit/core/model';
import {
  environmentsOf,
  lendingOverlays,
  lineage,
  type Outcome,
  type Overlay,
  ProjectFile,
  Repository,
  select,
  unbuilt,
} from '@yurt-toolkit/workspace';
import {
  type Commit,
  filesOfCommit,
  isTopOfRepository,
  lastCommitIn,
} from '@yurt-toolkit/workspace/disk';
import { viewFrom } from './environment-view.js';
import { isOnDisk } from './files.js';
import type { Workspace } from './workspace.js';

const pollMilliseconds = 1000;

/** A file, or one of its overlays, as the last commit has it. */
export interface Committed {
  readonly scope: Scope;
  /** By identity. */
  readonly resources: ReadonlyMap<string, ScopeEntry<WorkloadResource>>;
}

/** Or a sentence that says why there is nothing to compare with. */
type Answer = Committed | string;

interface Checkout {
  readonly commit: Commit | undefined;
  readonly settings: Settings;
  readonly repository: Repository | undefined;
  /** By file or by overlay. */
  readonly answers: Map<string, Promise<Answer>>;
}

export const notCommitted = 'The last commit does not have it here, so restarts are not marked.';

/** The project model of each Git repository's last commit. It is read when first asked for. */
export class LastCommit {
  /** By the top folder. */
  private readonly checkouts = new Map<string, Checkout>();
  private readonly watched = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly changed: () => void,
  ) {}

  /** `overlay` is the name of one of the file's overlays. */
  async of(file: string, overlay: string | undefined): Promise<Answer> {
    const { workspace } = this;
    const folders = isOnDisk(file) ? lineage(file).slice(1) : [];
    const top = folders.find((folder) => isTopOfRepository(folder, workspace.fileSystem));
    if (top === undefined) return 'The file is not in Git, so restarts are not marked.';
    if (!workspace.isTrusted || !workspace.folders.rootAround(file)) {
      return 'Open its folder as a trusted workspace to see what would restart.';
    }
    const { repository, answers } = this.checkoutAt(top, workspace.settings.of(file).settings);
    if (repository === undefined) return 'Git shows no commit, so restarts are not marked.';
    const key = JSON.stringify([file, overlay]);
    return getOrMake(answers, key, () =>
      this.committedIn(repository, file, overlay).catch(asSentence),
    );
  }

  stop(): void {
    for (const folder of this.watched) unwatchFile(folder);
  }

  private checkoutAt(top: string, settings: Settings): Checkout {
    const known = this.checkouts.get(top);
    if (known?.commit && known.settings === settings) return known;
    const commit = lastCommitIn(top);
    const repository = commit && this.repositoryAt(top, commit);
    const checkout = { commit, settings, repository, answers: new Map() };
    this.checkouts.set(top, checkout);
    if (commit) this.watch(top, commit);
    return checkout;
  }

  /** A commit changes no file that the editor watches. */
  private watch(top: string, { gitFolder }: Commit): void {
    if (this.watched.has(gitFolder)) return;
    this.watched.add(gitFolder);
    watchFile(gitFolder, { interval: pollMilliseconds, persistent: false }, () => {
      if (lastCommitIn(top)?.id === this.checkouts.get(top)?.commit?.id) return;
      if (this.checkouts.delete(top)) this.changed();
    });
  }

  /** The settings are today's, so that only the files differ. */
  private repositoryAt(top: string, commit: Commit): Repository {
    const { workspace } = this;
    const fileSystem = filesOfCommit(top, commit);
    const files = new Map<string, ProjectFile>();
    const fileAt = (file: string): ProjectFile => {
      const { settings } = workspace.settings.of(file);
      const read = (): string => fileSystem.read(file);
      return getOrMake(files, file, () => new ProjectFile(file, { file, settings, read }));
    };
    const { settings, nameOf } = workspace.repository;
    return new Repository({ fileSystem, settings, nameOf, tops: [top], fileAt });
  }

  private async committedIn(repository: Repository, file: string, name?: string): Promise<Answer> {
    const overlay = repository.overlays.find((one) => one.name === name);
    if (name !== undefined && overlay === undefined) return notCommitted;
    const files = repository.paths
      .filter((path) => this.workspace.folders.rootAround(path))
      .filter((path) => !repository.settings.ignoresFile(path))
      .map((path) => repository.fileAt(path))
      .filter(({ summary }) => summary.concernsOpenYurt);
    const selection = select(repository, { files });
    const own = select(repository, { files: [repository.fileAt(file)] });
    const { buildOverlay } = await import('@yurt-toolkit/workspace/kustomize');
    const needed = new Set([...lendingOverlays(own, repository.overlays), overlay ?? []].flat());
    const outcomes = await Promise.all([...needed].map((one) => buildOverlay(one)));
    const outcomeOf = (wanted: Overlay): Outcome =>
      outcomes.find((one) => one.overlay === wanted) ?? unbuilt(wanted, undefined);
    if (overlay && !outcomeOf(overlay).build) {
      return 'The last commit cannot be built, so restarts are not marked.';
    }
    const environment = environmentsOf(selection, outcomeOf).find((one) =>
      overlay ? one.outcome?.overlay === overlay : one.files.some(({ path }) => path === file),
    );
    if (environment === undefined) return notCommitted;
    const entries = environment.summaries.flatMap((summary) => summary.workloads());
    // Of two copies in one environment, the file's own is its old self.
    const ownLast = overlay ? [] : repository.fileAt(file).summary.workloads();
    return {
      scope: viewFrom(environment).generousScope,
      resources: new Map([...entries, ...ownLast].map((one) => [identify(one.resource), one])),
    };
  }
}

function asSentence(error: unknown): string {
  if (error instanceof UserError) return `Restarts are not marked. ${error.message}`;
  throw error;
}
