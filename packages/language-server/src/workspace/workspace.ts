import { type FileSummary, readIfPossible } from '@yurt-toolkit/core/engine';
import type { Settings } from '@yurt-toolkit/core/model';
import {
  type Environment,
  environmentsOf,
  folderOf,
  isForeign,
  isManifestName,
  isSettingsFile,
  isWithin,
  lendingOverlays,
  lineage,
  type Outcome,
  type Overlay,
  patchTargetOf,
  ProjectFile,
  Repository,
  type Role,
  select,
} from '@yurt-toolkit/workspace';
import { leftOutUnder, portablePath, topsAround } from '@yurt-toolkit/workspace/disk';
import { Manifest } from '../manifest/manifest.js';
import { Builds, type Limitation } from './builds.js';
import { EditorFileSystem, fileOf, isOnDisk, pathOf, uriOfFile } from './files.js';
import { combined, type EnvironmentView, viewFrom } from './environment-view.js';
import { SavedFiles } from './saved-files.js';
import { type ResolvedSettings, WorkspaceSettings } from './settings.js';

/** How long typing must pause before kustomize runs. */
const pauseMilliseconds = 200;

export interface OpenDocument {
  readonly uri: string;
  readonly version: number;
  readonly text: string;
}

export interface WorkspaceEvents {
  /** Something has changed on which any open document may depend. */
  changed(): void;
  failed(error: unknown): void;
}

/** The editor's settings for each workspace folder, and under `undefined` those for other files. */
export type EditorSettingsByRoot = ReadonlyMap<string | undefined, Partial<Settings>>;

/** Keeps the project model in step with the editor: its documents, its folders and the disk. */
export class Workspace {
  readonly open = new Map<string, OpenDocument>();
  readonly fileSystem = new EditorFileSystem((path) => this.open.get(path)?.text);
  readonly settings = new WorkspaceSettings(this.fileSystem);
  readonly saved: SavedFiles;
  readonly builds: Builds;
  roots: readonly string[] = [];
  private editorSettings: EditorSettingsByRoot = new Map();
  private readonly manifests = new Map<string, Manifest>();
  private readonly openFiles = new WeakMap<Manifest, ProjectFile>();
  private current: Repository | undefined;
  /** What Git ignores, which typing does not change. */
  private leftOut: ReadonlySet<string> | undefined;
  /** The paths that have changed on disk since the repository was last read. */
  private readonly written: string[] = [];
  /** Set while a file of an overlay is being typed in, and the repository lags behind. */
  private typing: NodeJS.Timeout | undefined;
  /** By area, and then by file or by the key of an overlay. */
  private readonly environments = new Map<string, Map<string, Environment>>();
  private readonly views = new WeakMap<Environment, EnvironmentView>();
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly events: WorkspaceEvents,
    private readonly isTrusted: boolean,
  ) {
    const host = {
      changed: () => this.invalidate(),
      failed: (error: unknown) => events.failed(error),
    };
    this.builds = new Builds({ ...host, isTrusted, rootAround: (path) => this.rootAround(path) });
    this.saved = new SavedFiles({
      ...host,
      wanted: () => this.pathsToIndex(),
      settingsOf: (path) => this.settingsFor(path).settings,
    });
  }

  setRoots(roots: readonly string[]): void {
    this.roots = roots;
    this.readAnew();
  }

  setEditorSettings(settings: EditorSettingsByRoot): void {
    this.editorSettings = settings;
    this.readAnew();
  }

  setDocument(document: OpenDocument): void {
    const file = fileOf(document.uri);
    const isNew = !this.open.has(file);
    const wasDeployed = !isNew && this.isDeployed(file);
    this.open.set(file, document);
    // An editor that does not watch files gives no other hint that they have changed.
    if (isNew || isSettingsFile(file)) {
      this.fileChanged(file);
      return;
    }
    if (wasDeployed || this.isDeployed(file)) {
      clearTimeout(this.typing);
      this.typing = setTimeout(() => {
        this.typing = undefined;
        this.current = undefined;
        this.invalidate();
      }, pauseMilliseconds);
    }
    this.invalidate();
  }

  closeDocument(uri: string): void {
    const file = fileOf(uri);
    this.open.delete(file);
    this.manifests.delete(file);
    this.fileChanged(file);
  }

  /** A file or folder on disk was written, made or removed. */
  fileChanged(file: string): void {
    const path = pathOf(file);
    // Other tools write there all the time.
    if (lineage(path).some(isForeign)) {
      this.invalidate();
      return;
    }
    this.written.push(path);
    this.fileSystem.changed(path);
    this.saved.forget(path);
    if (isSettingsFile(path)) this.settings.reload();
    this.readAnew();
  }

  stop(): void {
    clearTimeout(this.typing);
    this.builds.want([]);
    this.open.clear();
    this.setRoots([]);
  }

  get repository(): Repository {
    if (this.current) return this.current;
    const open = [...this.open.keys()].filter(isOnDisk).map((file) => this.fileAt(file));
    // As for `validate`, a base is judged through overlays outside the workspace folder too.
    const tops = [...this.roots, ...topsAround(open, this.fileSystem)];
    this.leftOut ??= this.isTrusted
      ? leftOutUnder(
          tops,
          open.map(({ path }) => path),
        )
      : undefined;
    const repository = new Repository({
      fileSystem: this.fileSystem,
      settings: this.settings.project,
      tops,
      leftOut: this.leftOut,
      nameOf: (path) => portablePath(this.rootAround(path) ?? '/', path) || '.',
      fileAt: (path) => this.fileAt(path),
    });
    this.current = repository;
    const selection = select(repository, { files: open });
    const lending = open.length > 0 ? lendingOverlays(selection, repository.overlays) : [];
    this.builds.want([...selection.overlays, ...lending], this.written.splice(0));
    return repository;
  }

  uriOf(file: string): string {
    return this.open.get(file)?.uri ?? uriOfFile(file);
  }

  /** A document with no place on disk takes the settings of the first workspace folder. */
  settingsFor(file: string): ResolvedSettings {
    const folder = isOnDisk(file) ? folderOf(file) : this.roots[0];
    const root = folder === undefined ? undefined : this.rootAround(folder);
    const editor = this.editorSettings.get(root) ?? this.editorSettings.get(undefined) ?? {};
    return this.settings.resolve(folder, isOnDisk(file) ? file : folder, editor);
  }

  roleOf(file: string): Role {
    return this.repository.roleOf(pathOf(file));
  }

  isUnchecked(file: string): boolean {
    return this.isIgnored(file) || ['template', 'data'].includes(this.roleOf(file));
  }

  /** The text of an open or indexed file. Any other is none of the server's business. */
  textOf(file: string): string | undefined {
    const saved = this.saved.indexed.get(file);
    return this.open.get(file)?.text ?? (saved && readIfPossible(saved));
  }

  manifestOf(file: string): Manifest | undefined {
    const text = isSettingsFile(file) ? undefined : this.textOf(file);
    if (text === undefined) return undefined;
    const { settings } = this.settingsFor(file);
    const previous = this.manifests.get(file);
    if (previous?.text === text && previous.settings === settings) return previous;
    const manifest = new Manifest(file, text, settings, previous, () =>
      patchTargetOf(file, this.overlaysOf(file)),
    );
    if (this.open.has(file)) this.manifests.set(file, manifest);
    return manifest;
  }

  /** Those through which a file is checked. */
  overlaysOf(file: string): readonly Overlay[] {
    return this.repository.overlaysOf(pathOf(file));
  }

  limitationsOf(file: string): Limitation[] {
    return this.builds.limitationsOf(this.overlaysOf(file));
  }

  viewOf(file: string): EnvironmentView {
    const overlays = this.overlaysOf(file);
    if (overlays.length === 0) return this.viewAt(file, file);
    return combined(overlays.map((overlay) => this.viewIn(overlay, file)));
  }

  /** From one of the overlays of a file. */
  viewIn(overlay: Overlay, file: string): EnvironmentView {
    return this.viewAt(overlay.key, file);
  }

  /** Whether a file's findings have to wait. Those of a plain file never wait for a build. */
  isPending(file: string): boolean {
    if (this.typing !== undefined && this.isDeployed(file)) return true;
    return this.overlaysOf(file).some((overlay) => this.builds.isAwaited(overlay));
  }

  /** Waits for the builds that a file needs, though not for a slow one. */
  async whenBuilt(file: string): Promise<void> {
    while (this.isPending(file)) await new Promise<void>((resume) => this.waiting.push(resume));
  }

  /** The files that mention OpenYurt and are not ignored, as they are in the editor. */
  summaries(): Map<string, FileSummary> {
    return new Map(this.filesInUse().map(({ file, summary }) => [file, summary]));
  }

  private filesInUse(): ProjectFile[] {
    return this.filesWithObjects().filter(({ summary }) => summary.concernsOpenYurt);
  }

  private filesWithObjects(): ProjectFile[] {
    const saved = [...this.saved.indexed.values()].filter(({ path }) => !this.open.has(path));
    const open = [...this.open.keys()].filter((file) => !this.isIgnored(file));
    return [...saved, ...open.map((file) => this.fileAt(file))]
      .filter(({ summary }) => summary.concernsOpenYurt || summary.kinds.size > 0)
      .sort((left, right) => (left.path < right.path ? -1 : 1));
  }

  private fileAt(file: string): ProjectFile {
    const manifest = this.open.has(file) ? this.manifestOf(file) : undefined;
    if (manifest === undefined) return this.saved.at(pathOf(file));
    const source = { file, settings: manifest.settings, read: () => manifest.text };
    const analyses = manifest.documents.flatMap(({ analysis }) => analysis ?? []);
    const known = this.openFiles.get(manifest) ?? new ProjectFile(pathOf(file), source, analyses);
    this.openFiles.set(manifest, known);
    return known;
  }

  /** `key` is a plain file, or stands for one of the overlays of `file`. */
  private viewAt(key: string, file: string): EnvironmentView {
    const area = this.areaOf(file);
    const neighbours = (): ProjectFile[] =>
      this.filesWithObjects().filter((other) => this.areaOf(other.file) === area);
    const environments = this.environments.get(area) ?? this.divide(neighbours());
    this.environments.set(area, environments);
    // A file that is in none, such as an empty one, sees what it would see as a manifest.
    const environment =
      environments.get(key) ??
      this.divide([...new Set([...neighbours(), this.fileAt(file)])]).get(key);
    if (environment === undefined) return combined([]);
    environments.set(key, environment);
    const view = this.views.get(environment) ?? viewFrom(environment);
    this.views.set(environment, view);
    return view;
  }

  private divide(files: readonly ProjectFile[]): Map<string, Environment> {
    const outcomeOf = (overlay: Overlay): Outcome => this.builds.outcomeOf(overlay);
    return new Map(
      environmentsOf(select(this.repository, { files }), outcomeOf).flatMap((environment) => {
        const { outcome, files: own } = environment;
        const keys = outcome ? [outcome.overlay.key] : own.map(({ file }) => file);
        return keys.map((key) => [key, environment] as const);
      }),
    );
  }

  /** The workspace folders are one area. Outside them, and in those of other tools, each folder is one. */
  private areaOf(file: string): string {
    const folder = folderOf(pathOf(file));
    const root = this.rootAround(folder);
    const isOutside = root === undefined || folder.slice(root.length).split('/').some(isForeign);
    return isOutside ? folder : 'workspace';
  }

  /** Without a workspace folder, the files beside the open resources count. */
  private pathsToIndex(): string[] {
    const loose =
      this.roots.length > 0 ? [] : this.filesInUse().filter(({ file }) => this.open.has(file));
    const beside = loose.flatMap(({ path }) =>
      this.fileSystem.list(folderOf(path)).map((entry) => entry.path),
    );
    const inside = this.repository.paths.filter((path) => this.areaOf(path) === 'workspace');
    return [...new Set([...inside, ...beside])].filter(
      (path) => isManifestName(path) && !this.isIgnored(path),
    );
  }

  /** Whether a file goes into an overlay, or may make one. */
  private isDeployed(file: string): boolean {
    if (!isOnDisk(file)) return false;
    return (
      this.fileAt(file).deployers.length > 0 ||
      !['manifest', 'template'].includes(this.roleOf(file))
    );
  }

  private isIgnored(file: string): boolean {
    return isOnDisk(file) && this.settings.project.ignoresFile(file);
  }

  /** The innermost workspace folder that holds a path. */
  private rootAround(path: string): string | undefined {
    const around = this.roots.filter((root) => isWithin(root, path));
    return around.sort((left, right) => right.length - left.length)[0];
  }

  private readAnew(): void {
    this.current = undefined;
    this.leftOut = undefined;
    this.saved.refresh();
    this.invalidate();
  }

  private invalidate(): void {
    this.environments.clear();
    for (const resume of this.waiting.splice(0)) resume();
    this.events.changed();
  }
}
