import { type FileSummary, readIfPossible } from '@yurt-toolkit/core/engine';
import type { EdgexCatalogue } from '@yurt-toolkit/core/kinds';
import {
  type Environment,
  environmentsOf,
  type FileCache,
  filesUsedAs,
  folderOf,
  isForeign,
  isKustomization,
  isManifestName,
  isSettingsFile,
  isWithin,
  isWorthBuilding,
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
import { portablePath, topsAround } from '@yurt-toolkit/workspace/disk';
import { Manifest } from '../manifest/manifest.js';
import { Builds, type Limitation } from './builds.js';
import { EditorFileSystem, fileOf, isOnDisk, pathOf, uriOfFile } from './files.js';
import { Catalogues } from './catalogues.js';
import type { FolderSettings } from './editor-settings.js';
import { combined, type EnvironmentView, viewFrom, withPools } from './environment-view.js';
import { GitIgnored } from './git-ignored.js';
import { type DeployedFile, OverlayFindings } from './overlay-findings.js';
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
  warn(message: string): void;
  failed(error: unknown): void;
}

/** The editor's settings for each workspace folder, and under `undefined` those for other files. */
export type EditorSettingsByRoot = ReadonlyMap<string | undefined, FolderSettings>;

/** Keeps the project model in step with the editor: its documents, its folders and the disk. */
export class Workspace {
  readonly open = new Map<string, OpenDocument>();
  readonly fileSystem = new EditorFileSystem((path) => this.open.get(path)?.text);
  readonly settings = new WorkspaceSettings(this.fileSystem);
  readonly saved: SavedFiles;
  readonly builds: Builds;
  readonly overlayFindings: OverlayFindings;
  roots: readonly string[] = [];
  private editorSettings: EditorSettingsByRoot = new Map();
  private readonly manifests = new Map<string, Manifest>();
  private readonly openFiles = new WeakMap<Manifest, ProjectFile>();
  private current: Repository | undefined;
  /** Typing changes no other file, so they are not read again at each pause. */
  private cache: FileCache = new WeakMap();
  private readonly gitIgnored = new GitIgnored();
  private readonly catalogues: Catalogues;
  /** The file that was last opened or typed in, whose overlays are built first. */
  private active = '';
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
    this.overlayFindings = new OverlayFindings(this.builds);
    this.catalogues = new Catalogues((message) => events.warn(message));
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
    this.catalogues.forget();
    this.readAnew();
  }

  setDocument(document: OpenDocument): void {
    const file = fileOf(document.uri);
    const isNew = !this.open.has(file);
    const wasDeployed = !isNew && this.isDeployed(file);
    this.open.set(file, document);
    this.active = file;
    // An editor that does not watch files gives no other hint that they have changed.
    if (isNew || isSettingsFile(file)) {
      this.fileChanged(file);
      return;
    }
    if (wasDeployed || this.isDeployed(file)) {
      this.builds.hold();
      clearTimeout(this.typing);
      this.typing = setTimeout(() => {
        this.typing = undefined;
        try {
          this.readRepository();
        } catch (error) {
          this.events.failed(error);
        }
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
    this.fileSystem.changed(path);
    const mayDeploy =
      isManifestName(path) || isKustomization(path) || this.fileSystem.typeOf(path) === 'folder';
    this.gitIgnored.changed(path, mayDeploy && !this.saved.has(path));
    this.catalogues.changed(path);
    this.written.push(path);
    this.saved.forget(path);
    if (isSettingsFile(path)) this.settings.reload();
    this.readAnew();
  }

  stop(): void {
    clearTimeout(this.typing);
    this.builds.want({ urgent: [], background: [], saved: [] });
    this.open.clear();
    this.setRoots([]);
  }

  get repository(): Repository {
    return this.current ?? this.readRepository();
  }

  /** Also starts the builds that it needs. */
  private readRepository(): Repository {
    const open = [...this.open.keys()].filter(isOnDisk).map((file) => this.fileAt(file));
    // As for `validate`, a base is judged through overlays outside the workspace folder too.
    const tops = [...this.roots, ...topsAround(open, this.fileSystem, this.roots)];
    const wanted = open.map(({ path }) => path);
    const repository = new Repository({
      fileSystem: this.fileSystem,
      settings: this.settings.project,
      tops,
      leftOut: this.isTrusted ? this.gitIgnored.leftOut(tops, wanted) : undefined,
      nameOf: (path) => portablePath(this.rootAround(path) ?? '/', path) || '.',
      fileAt: (path) => this.fileAt(path),
      cache: this.cache,
    });
    this.current = repository;
    const selection = select(repository, { files: open });
    const lending = open.length > 0 ? lendingOverlays(selection, repository.overlays) : [];
    this.builds.want({
      urgent: [...lending, ...repository.overlaysOf(pathOf(this.active)), ...selection.overlays],
      background: this.overlaysToCheck(),
      saved: this.written.splice(0),
    });
    return repository;
  }

  uriOf(file: string): string {
    return this.open.get(file)?.uri ?? uriOfFile(file);
  }

  /** A document with no place on disk takes the settings of the first workspace folder. */
  settingsFor(file: string): ResolvedSettings {
    const folder = isOnDisk(file) ? folderOf(file) : this.roots[0];
    return this.settings.resolve(
      folder,
      isOnDisk(file) ? file : folder,
      this.editorSettingsAt(folder),
    );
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
    if (!isOnDisk(file)) return this.viewOfUntitled(file);
    if (overlays.length === 0) return this.viewAt(file, file);
    return combined(overlays.map((overlay) => this.viewIn(overlay, file)));
  }

  /** From one of the overlays of a file. */
  viewIn(overlay: Overlay, file: string): EnvironmentView {
    return this.viewAt(overlay.key, file);
  }

  deployed(file: string): DeployedFile {
    return {
      file,
      overlays: this.overlaysOf(file),
      manifest: this.open.has(file) ? this.manifestOf(file) : undefined,
      scopeIn: (overlay) => this.viewIn(overlay, file).scope,
    };
  }

  /** The files of the workspace folders that are not open, and that may have findings. */
  closedFiles(): string[] {
    const plain = this.filesWithObjects().map(({ file }) => file);
    const deployed = this.overlaysToCheck().flatMap((overlay) =>
      filesUsedAs(overlay, 'kustomization', 'resource', 'patch'),
    );
    const files = [...deployed, ...plain.filter((file) => this.roleOf(file) === 'manifest')];
    return [...new Set(files)].filter(
      (file) => !this.open.has(file) && this.areaOf(file) === 'workspace',
    );
  }

  /** Whether findings may still change without another edit. */
  get isBusy(): boolean {
    return this.typing !== undefined || this.builds.unfinished > 0 || this.saved.isBusy;
  }

  /** Whether a request about a file has to wait. One about a plain file never waits for a build. */
  private isPending(file: string): boolean {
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

  /** In a workspace that never mentions OpenYurt, nothing is built unasked. */
  private overlaysToCheck(): Overlay[] {
    const { repository } = this;
    const isOurs = (path: string): boolean => this.fileAt(path).summary.concernsOpenYurt;
    if (!repository.paths.some(isOurs)) return [];
    return repository.overlays.filter(
      (overlay) => this.areaOf(overlay.node.file) === 'workspace' && isWorthBuilding(overlay),
    );
  }

  private editorSettingsAt(folder: string | undefined): FolderSettings {
    const root = folder === undefined ? undefined : this.rootAround(folder);
    return this.editorSettings.get(root) ?? this.editorSettings.get(undefined) ?? {};
  }

  private catalogueAt(folder: string | undefined): EdgexCatalogue | undefined {
    const { edgexCatalogue } = this.editorSettingsAt(folder);
    const root = (folder && this.rootAround(folder)) ?? folder;
    return edgexCatalogue === undefined ? undefined : this.catalogues.at(edgexCatalogue, root);
  }

  /** As with settings, it counts as being in the first workspace folder. */
  private viewOfUntitled(file: string): EnvironmentView {
    const [own, [root]] = [this.viewAt(file, file), this.roots];
    if (root === undefined || own.pools.size > 0) return own;
    const standIn = `${root}/${encodeURIComponent(file)}`;
    const inRoot = [...this.viewAt(standIn, standIn).pools].filter(([, { definitions }]) =>
      definitions.some(({ place }) => place && isWithin(root, place.document.file)),
    );
    return withPools(own, new Map(inRoot));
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
    const catalogue = this.catalogueAt(isOnDisk(file) ? environment.folder : this.roots[0]);
    const view = this.views.get(environment) ?? viewFrom(environment, catalogue && { catalogue });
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
    this.cache = new WeakMap();
    this.saved.refresh();
    this.invalidate();
  }

  private invalidate(): void {
    this.environments.clear();
    for (const resume of this.waiting.splice(0)) resume();
    this.events.changed();
  }
}
