import { type Build, locationOf, readIfPossible } from '@yurt-toolkit/core/engine';
import { memoize, type Path, type Place } from '@yurt-toolkit/core/model';
import { isSettingsFile, ProjectFile } from '@yurt-toolkit/workspace';
import { Manifest } from '../manifest/manifest.js';
import type { Header } from '../manifest/written-object.js';
import type { SourcePosition } from '../protocol/index.js';
import { type OpenDocument, pathOf, uriOfFile } from './files.js';
import type { SavedFiles } from './saved-files.js';
import type { WorkspaceSettings } from './settings.js';

const projectFileOf = memoize(({ file, settings, text, documents }: Manifest) => {
  const analyses = documents.flatMap(({ analysis }) => analysis ?? []);
  return new ProjectFile(pathOf(file), { file, settings, read: () => text }, analyses);
});

/** What each file holds: its text in the editor, or else on disk. */
export class Documents {
  /** An open document's last version, whose analyses the next one takes over. */
  private readonly manifests = new Map<string, Manifest>();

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

  /** Where the author wrote what is at a path from a place, which may be in a build. */
  positionOf(place: Place, path: Path, build?: Build): SourcePosition {
    const { file, line, column } = build ? build.locate(place, path) : locationOf(place, path);
    return { uri: this.uriOf(file), line: line - 1, character: column - 1 };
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
    return manifest ? projectFileOf(manifest) : this.saved.at(pathOf(file));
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
