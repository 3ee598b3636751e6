import { readIfPossible } from '@yurt-toolkit/core/engine';
import { isSettingsFile, ProjectFile } from '@yurt-toolkit/workspace';
import { Manifest } from '../manifest/manifest.js';
import type { Header } from '../manifest/written-object.js';
import { type OpenDocument, pathOf, uriOfFile } from './files.js';
import type { SavedFiles } from './saved-files.js';
import type { WorkspaceSettings } from './settings.js';

/** What each file holds: its text in the editor, or else on disk. */
export class Documents {
  /** An open document's last version, whose analyses the next one takes over. */
  private readonly manifests = new Map<string, Manifest>();
  private readonly openFiles = new WeakMap<Manifest, ProjectFile>();

  constructor(
    private readonly open: ReadonlyMap<string, OpenDocument>,
    private readonly saved: SavedFiles,
    private readonly settings: WorkspaceSettings,
    private readonly patchTargetOf: (file: string) => Header | undefined,
  ) {}

  closed(file: string): void {
    this.manifests.delete(file);
  }

  uriOf(file: string): string {
    return this.open.get(file)?.uri ?? uriOfFile(file);
  }

  /** The text of an open or indexed file. Any other is none of the server's business. */
  textOf(file: string): string | undefined {
    const saved = this.saved.indexed.get(file);
    return this.open.get(file)?.text ?? (saved && readIfPossible(saved));
  }

  manifestOf(file: string): Manifest | undefined {
    const text = isSettingsFile(file) ? undefined : this.textOf(file);
    if (text === undefined) return undefined;
    const { settings } = this.settings.of(file);
    const previous = this.manifests.get(file);
    if (previous?.text === text && previous.settings === settings) return previous;
    const manifest = new Manifest(file, text, settings, previous, () => this.patchTargetOf(file));
    if (this.open.has(file)) this.manifests.set(file, manifest);
    return manifest;
  }

  fileAt(file: string): ProjectFile {
    const manifest = this.open.has(file) ? this.manifestOf(file) : undefined;
    if (manifest === undefined) return this.saved.at(pathOf(file));
    const source = { file, settings: manifest.settings, read: () => manifest.text };
    const analyses = manifest.documents.flatMap(({ analysis }) => analysis ?? []);
    const known = this.openFiles.get(manifest) ?? new ProjectFile(pathOf(file), source, analyses);
    this.openFiles.set(manifest, known);
    return known;
  }

  /** The open and indexed files that may hold objects, and are not ignored. */
  withObjects(): ProjectFile[] {
    const saved = [...this.saved.indexed.values()].filter(({ path }) => !this.open.has(path));
    const open = [...this.open.keys()].filter((file) => !this.settings.ignores(file));
    return [...saved, ...open.map((file) => this.fileAt(file))]
      .filter(({ summary }) => summary.concernsOpenYurt || summary.kinds.size > 0)
      .sort((left, right) => (left.path < right.path ? -1 : 1));
  }

  ofOpenYurt(): ProjectFile[] {
    return this.withObjects().filter(({ summary }) => summary.concernsOpenYurt);
  }
}
