import { dirname, sep } from 'node:path';
import type { Settings } from '@yurt-toolkit/core/model';
import { isManifestName, isSettingsFile, isWithin, type PoolEntry } from '@yurt-toolkit/workspace';
import { Manifest } from '../manifest/manifest.js';
import { DeclaredPools } from './declared-pools.js';
import { DiskIndex } from './disk-index.js';
import type { Contents, Division } from './division.js';
import { type Environment, Environments } from './environments.js';
import { fileOf, isOnDisk, savedText, uriOfFile } from './files.js';
import type { OverlayView } from './overlays/overlay-view.js';
import type { Shortfall } from './overlays/shortfalls.js';
import { Roles } from './roles.js';
import { type ResolvedSettings, WorkspaceSettings } from './settings.js';
import { analysesOf, concernsOpenYurt, type FileSummary, summaryOf } from './summary.js';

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

/** The open documents laid over the files on disk, with the settings of each. */
export class Workspace {
  readonly open = new Map<string, OpenDocument>();
  readonly settings = new WorkspaceSettings((file) => this.open.get(file)?.text);
  readonly index: DiskIndex;
  readonly roles: Roles;
  roots: readonly string[] = [];
  private editorSettings: EditorSettingsByRoot = new Map();
  private readonly manifests = new Map<string, Manifest>();
  /** Without a workspace folder, those of opened resources are indexed, but no subfolders. */
  private readonly looseFolders = new Set<string>();
  private readonly openSummaries = new WeakMap<Manifest, FileSummary>();
  private declaredPools = new DeclaredPools();
  private current: Environments | undefined;
  private division: Division | undefined;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly events: WorkspaceEvents,
    isTrusted: boolean,
  ) {
    this.index = new DiskIndex({
      project: () => this.settings.project,
      settingsFor: (file) => this.settingsFor(file).settings,
      covers: (path) => this.isIndexed(isManifestName(path) ? dirname(path) : path),
      settled: () => {
        this.roles.indexSettled();
        this.invalidate();
      },
      failed: (error) => events.failed(error),
    });
    this.roles = new Roles({
      isTrusted,
      project: () => this.settings.project,
      settingsFor: (file) => this.settingsFor(file).settings,
      rootAround: (path) => this.rootAround(path),
      openText: (file) => this.open.get(file)?.text,
      openFiles: () => [...this.open.keys()].filter(isOnDisk),
      knownFiles: () => [...this.index.files.keys(), ...this.open.keys()].filter(isOnDisk),
      kustomizationFiles: () =>
        [...this.index.files].flatMap(([file, { kustomizes }]) => (kustomizes ? file : [])),
      summaries: () => this.summaries(),
      changed: () => this.invalidate(),
      failed: (error) => events.failed(error),
    });
  }

  setRoots(roots: readonly string[]): void {
    const all = new Set([...this.roots, ...roots, ...this.looseFolders]);
    this.roots = roots;
    // A folder's visit forgets what it doesn't reach, so those inside it have to come after it.
    for (const root of [...all].sort()) this.index.reconsider(root);
    this.invalidate();
  }

  setEditorSettings(settings: EditorSettingsByRoot): void {
    this.editorSettings = settings;
    this.reloadSettings();
  }

  setDocument(document: OpenDocument): void {
    const file = fileOf(document.uri);
    const isNew = !this.open.has(file);
    this.open.set(file, document);
    if (isNew) this.roles.opened(file);
    else this.roles.edited(file, document.text);
    if (isOnDisk(file) && document.text.includes('openyurt.io')) this.indexLoose(dirname(file));
    if (isSettingsFile(file)) this.reloadSettings();
    else this.invalidate();
  }

  closeDocument(uri: string): void {
    const file = fileOf(uri);
    this.open.delete(file);
    this.manifests.delete(file);
    this.roles.overlays?.reconsider();
    this.fileChanged(file);
    this.invalidate();
  }

  /** A file or folder on disk was written, made or removed. */
  fileChanged(path: string): void {
    // Other tools write there all the time.
    if (path.split(sep).some((name) => name === '.git' || name === 'node_modules')) return;
    this.declaredPools = new DeclaredPools();
    this.roles.savedOrRemoved(path);
    if (isSettingsFile(path)) this.reloadSettings();
    else if (this.isIndexed(dirname(path))) this.index.refresh(path);
    else this.invalidate();
  }

  uriOf(file: string): string {
    return this.open.get(file)?.uri ?? uriOfFile(file);
  }

  /** A document with no place on disk takes the settings of the first workspace folder. */
  settingsFor(file: string): ResolvedSettings {
    const folder = isOnDisk(file) ? dirname(file) : this.roots[0];
    const root = folder === undefined ? undefined : this.rootAround(folder);
    const editor = this.editorSettings.get(root) ?? this.editorSettings.get(undefined) ?? {};
    return this.settings.resolve(folder, isOnDisk(file) ? file : folder, editor);
  }

  isUnchecked(file: string): boolean {
    return this.isIgnored(file) || ['template', 'data'].includes(this.roles.of(file));
  }

  private isIgnored(file: string): boolean {
    return isOnDisk(file) && this.settings.project.ignoresFile(file);
  }

  /** The text of an open or indexed file. Any other is none of the server's business. */
  textOf(file: string): string | undefined {
    return this.open.get(file)?.text ?? (this.index.files.has(file) ? savedText(file) : undefined);
  }

  manifestOf(file: string): Manifest | undefined {
    const text = isSettingsFile(file) ? undefined : this.textOf(file);
    if (text === undefined) return undefined;
    const { settings } = this.settingsFor(file);
    const previous = this.manifests.get(file);
    if (previous?.text === text && previous.settings === settings) return previous;
    const manifest = new Manifest(file, text, settings, previous, () =>
      this.overlaysOf(file)
        .map((view) => view.patchTargetOf(file))
        .find(Boolean),
    );
    if (this.open.has(file)) this.manifests.set(file, manifest);
    return manifest;
  }

  /** Those through which a file is checked. */
  overlaysOf(file: string): OverlayView[] {
    if (!this.roles.isKustomized(file)) return [];
    return this.roles.overlays?.of(file) ?? [];
  }

  shortfallsOf(file: string): Shortfall[] {
    if (!this.roles.isKustomized(file)) return [];
    return this.roles.overlays?.shortfallsOf(file) ?? [];
  }

  get environments(): Environments {
    this.current ??= new Environments(this.contents(), this.division);
    this.division = this.current.division;
    return this.current;
  }

  environmentOf(file: string): Environment {
    const overlays = this.overlaysOf(file);
    const { environments } = this;
    return overlays.length > 0 ? environments.ofOverlays(overlays) : environments.ofFile(file);
  }

  /** Waits for the builds that a file needs, though not for a slow one. */
  async whenBuilt(file: string): Promise<void> {
    while (this.roles.isPending(file)) {
      await new Promise<void>((resume) => this.waiting.push(resume));
    }
  }

  /** The files that mention OpenYurt and are not ignored, as they are in the editor. */
  summaries(): Map<string, FileSummary> {
    const summaries = new Map<string, FileSummary>();
    for (const [file, { summary }] of this.index.files) {
      if (summary && !this.open.has(file)) summaries.set(file, summary);
    }
    for (const file of this.open.keys()) {
      const summary = this.isIgnored(file) ? undefined : this.openSummary(file);
      if (summary) summaries.set(file, summary);
    }
    return summaries;
  }

  private openSummary(file: string): FileSummary | undefined {
    const counts = concernsOpenYurt(this.open.get(file)?.text ?? '');
    const manifest = counts ? this.manifestOf(file) : undefined;
    if (manifest === undefined) return undefined;
    const summary =
      this.openSummaries.get(manifest) ?? summaryOf(manifest.text, analysesOf(manifest.documents));
    this.openSummaries.set(manifest, summary);
    return summary;
  }

  private contents(): Contents {
    const { project } = this.settings;
    const summaries = this.summaries();
    const files = [...summaries.keys(), ...this.open.keys()];
    return {
      project,
      summaries,
      plain: new Set(files.filter((file) => this.roles.of(file) === 'manifest')),
      overlays: this.roles.overlays?.all() ?? [],
      rootOf: (folder) => this.indexedRootOf(folder),
      declaredAt: (path) =>
        this.declaredPools.filesAt(path, project).map((file) => [file, this.poolsIn(file)]),
    };
  }

  private poolsIn(file: string): readonly PoolEntry[] {
    const unsaved = this.openSummary(file)?.pools;
    return unsaved ?? this.declaredPools.poolsIn(file, this.settingsFor(file).settings);
  }

  private indexLoose(folder: string): void {
    if (this.roots.length > 0 || this.looseFolders.has(folder)) return;
    this.looseFolders.add(folder);
    this.setRoots(this.roots);
  }

  private isIndexed(folder: string): boolean {
    return this.looseFolders.has(folder) || this.indexedRootOf(folder) !== undefined;
  }

  /** Undefined outside the workspace, and inside a folder that the index skips. */
  private indexedRootOf(folder: string): string | undefined {
    const root = this.rootAround(folder);
    if (root === undefined) return undefined;
    return folder.slice(root.length).split(sep).some(isSkippedFolder) ? undefined : root;
  }

  /** The innermost workspace folder that holds a path. */
  private rootAround(path: string): string | undefined {
    const around = this.roots.filter((root) => isWithin(root, path));
    return around.sort((left, right) => right.length - left.length)[0];
  }

  private reloadSettings(): void {
    this.settings.reload();
    this.declaredPools = new DeclaredPools();
    this.roles.overlays?.reconsider();
    this.setRoots(this.roots);
  }

  private invalidate(): void {
    this.current = undefined;
    for (const resume of this.waiting.splice(0)) resume();
    this.events.changed();
  }
}

function isSkippedFolder(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}
