import { dirname, sep } from 'node:path';
import type { Settings } from '@yurt-toolkit/core/model';
import { isManifestName, isSettingsFile } from '@yurt-toolkit/workspace';
import { Manifest } from '../manifest/manifest.js';
import { DiskIndex, savedText } from './disk-index.js';
import { type Environment, Environments, type Folder } from './environments.js';
import { fileOf, isOnDisk, isWithin, uriOfFile } from './files.js';
import { type ResolvedSettings, WorkspaceSettings } from './settings.js';
import { entriesOf, type FileSummary, isWorkload, usesPools } from './summary.js';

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
  roots: readonly string[] = [];
  private editorSettings: EditorSettingsByRoot = new Map();
  private readonly manifests = new Map<string, Manifest>();
  /** Without a workspace folder, those of opened resources are indexed, but no subfolders. */
  private readonly looseFolders = new Set<string>();
  private environments: Environments | undefined;

  constructor(private readonly events: WorkspaceEvents) {
    this.index = new DiskIndex({
      project: () => this.settings.project,
      settingsFor: (file) => this.settingsFor(file).settings,
      covers: (path) => this.isIndexed(isManifestName(path) ? dirname(path) : path),
      settled: () => this.invalidate(),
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
    this.open.set(file, document);
    if (isOnDisk(file) && document.text.includes('openyurt.io')) this.indexLoose(dirname(file));
    if (isSettingsFile(file)) this.reloadSettings();
    else this.invalidate();
  }

  closeDocument(uri: string): void {
    const file = fileOf(uri);
    this.open.delete(file);
    this.manifests.delete(file);
    this.fileChanged(file);
    this.invalidate();
  }

  /** A file or folder on disk was written, made or removed. */
  fileChanged(path: string): void {
    if (isSettingsFile(path)) this.reloadSettings();
    else if (this.isIndexed(dirname(path))) this.index.refresh(path);
  }

  uriOf(file: string): string {
    return this.open.get(file)?.uri ?? uriOfFile(file);
  }

  /** A document with no place on disk takes the settings of the first workspace folder. */
  settingsFor(file: string): ResolvedSettings {
    const folder = isOnDisk(file) ? dirname(file) : this.roots[0];
    const root = folder === undefined ? undefined : this.innermostRoot(folder);
    const editor = this.editorSettings.get(root) ?? this.editorSettings.get(undefined) ?? {};
    return this.settings.resolve(folder, editor);
  }

  isIgnored(file: string): boolean {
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
    const manifest = new Manifest(file, text, settings, previous);
    if (this.open.has(file)) this.manifests.set(file, manifest);
    return manifest;
  }

  environmentOf(file: string): Environment {
    this.environments ??= new Environments(this.folders());
    const folder = folderOf(file);
    return this.environments.of(folder, this.rootOf(folder));
  }

  /** The files that mention OpenYurt and are not ignored, as they are in the editor. */
  summaries(): Map<string, FileSummary> {
    const summaries = new Map<string, FileSummary>();
    for (const [file, { summary }] of this.index.files) {
      if (summary && !this.open.has(file)) summaries.set(file, summary);
    }
    for (const [file, { text }] of this.open) {
      const counts = text.includes('openyurt.io') && !this.isIgnored(file);
      const manifest = counts ? this.manifestOf(file) : undefined;
      if (manifest) summaries.set(file, summaryOf(manifest));
    }
    return summaries;
  }

  private folders(): Map<string, Folder> {
    const folders = new Map<string, Folder>();
    for (const [file, summary] of this.summaries()) {
      const path = folderOf(file);
      const folder: Folder = folders.get(path) ?? {
        path,
        root: this.rootOf(path),
        files: new Map(),
      };
      folder.files.set(file, summary);
      folders.set(path, folder);
    }
    return folders;
  }

  private indexLoose(folder: string): void {
    if (this.roots.length > 0 || this.looseFolders.has(folder)) return;
    this.looseFolders.add(folder);
    this.setRoots(this.roots);
  }

  private isIndexed(folder: string): boolean {
    return this.looseFolders.has(folder) || this.rootOf(folder) !== undefined;
  }

  /** Undefined outside the workspace, and inside a folder that the index skips. */
  private rootOf(folder: string): string | undefined {
    const root = this.innermostRoot(folder);
    if (root === undefined) return undefined;
    return folder.slice(root.length).split(sep).some(isSkippedFolder) ? undefined : root;
  }

  private innermostRoot(folder: string): string | undefined {
    const around = this.roots.filter((root) => isWithin(root, folder));
    return around.sort((left, right) => right.length - left.length)[0];
  }

  private reloadSettings(): void {
    this.settings.reload();
    this.setRoots(this.roots);
  }

  private invalidate(): void {
    this.environments = undefined;
    this.events.changed();
  }
}

/** A document with no place on disk is a folder of its own. */
export function folderOf(file: string): string {
  return isOnDisk(file) ? dirname(file) : file;
}

function isSkippedFolder(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

function summaryOf(manifest: Manifest): FileSummary {
  const entries = entriesOf(manifest.documents);
  return {
    entries: entries.filter((entry) => !isWorkload(entry)),
    objects: manifest.objects,
    usesPools: usesPools(manifest.text),
    workloads: () => entries.filter(isWorkload),
  };
}
