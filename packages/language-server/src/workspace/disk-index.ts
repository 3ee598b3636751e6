import { lstatSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { PlacedObject } from '@yurt-toolkit/core/engine';
import { frameworksAmong, type ScopeEntry } from '@yurt-toolkit/core/kinds';
import type { Settings } from '@yurt-toolkit/core/model';
import { splitDocuments } from '@yurt-toolkit/core/yaml';
import {
  FileSearch,
  isManifestName,
  hasPeers,
  isKustomization,
  isPool,
  isWithin,
  mentionsFluxObjects,
  type ProjectSettings,
  usesPools,
} from '@yurt-toolkit/workspace';
import { analysedDocument, Manifest } from '../manifest/manifest.js';
import { savedText } from './files.js';
import {
  analysesOf,
  concernsOpenYurt,
  entriesOf,
  type FileSummary,
  identityOnly,
  isWorkload,
} from './summary.js';

/** How long the index works before it lets the server answer. */
const sliceMilliseconds = 2;

export interface IndexHost {
  project(): ProjectSettings;
  settingsFor(file: string): Settings;
  /** Whether a path is in a workspace folder, and in none of its skipped folders. */
  covers(path: string): boolean;
  /** Called each time that the index has caught up. */
  settled(): void;
  failed(error: unknown): void;
}

interface IndexedFile {
  readonly settings: Settings;
  /** Absent on a file that has nothing to do with OpenYurt. */
  readonly summary?: FileSummary | undefined;
  /** Whether it is a kustomization, or holds one of Flux's. */
  readonly kustomizes: boolean;
}

/** Summaries of the workspace's files as they are saved, kept up in the background. */
export class DiskIndex {
  readonly files = new Map<string, IndexedFile>();
  /** Paths to visit, each with whether its content may have changed. */
  private readonly pending = new Map<string, boolean>();
  private work: Promise<void> | undefined;
  private sliceStart = 0;

  constructor(private readonly host: IndexHost) {}

  /** Reads a file or folder again, or forgets one that is gone. */
  refresh(path: string): void {
    this.enqueue(path, true);
  }

  /** Follows a change of settings: only files whose own have changed are read again. */
  reconsider(folder: string): void {
    this.enqueue(folder, this.pending.get(folder) ?? false);
  }

  async idle(): Promise<void> {
    await this.work;
  }

  private enqueue(path: string, changed: boolean): void {
    // Deleting it first sends it to the back of the queue.
    this.pending.delete(path);
    this.pending.set(path, changed);
    this.work ??= this.drain();
  }

  private async drain(): Promise<void> {
    await nextTurn();
    for (const [path, changed] of this.pending) {
      this.pending.delete(path);
      await this.visit(path, changed).catch((error: unknown) => this.host.failed(error));
    }
    this.work = undefined;
    this.host.settled();
  }

  private async visit(path: string, changed: boolean): Promise<void> {
    const found = new Set<string>();
    for await (const file of this.search(path)) {
      found.add(file);
      const settings = this.host.settingsFor(file);
      if (!changed && this.files.get(file)?.settings === settings) continue;
      await this.pause();
      const text = savedText(file);
      const kustomizes = isKustomization(file) || mentionsFluxObjects(text);
      this.files.set(file, {
        settings,
        kustomizes,
        summary: await this.summarise(file, text, settings),
      });
    }
    if (found.has(path)) return;
    for (const file of this.files.keys()) {
      if (isWithin(path, file) && !found.has(file)) this.files.delete(file);
    }
  }

  /** Goes one folder at a time, to pause in between. A link to a folder is not followed. */
  private async *search(path: string): AsyncGenerator<string> {
    await this.pause();
    if (!this.host.covers(path)) return;
    const search = new FileSearch({ settings: this.host.project() });
    for (const file of search.find(path)) {
      if (!file.isStream && isManifestName(file.path)) yield file.path;
    }
    for (const folder of search.unreadFolders) {
      if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink())
        yield* this.search(folder);
    }
  }

  private async summarise(
    file: string,
    text: string,
    settings: Settings,
  ): Promise<FileSummary | undefined> {
    if (!concernsOpenYurt(text)) return undefined;
    const entries: ScopeEntry[] = [];
    const objects: PlacedObject[] = [];
    const frameworks: unknown[] = [];
    for (const source of splitDocuments(file, text)) {
      if (!concernsOpenYurt(source.text)) continue;
      await this.pause();
      const document = analysedDocument(source, settings);
      for (const entry of entriesOf([document])) if (!isWorkload(entry)) entries.push(entry);
      for (const object of document.analysis?.objects ?? []) objects.push(...identityOnly(object));
      frameworks.push(...frameworksAmong(analysesOf([document])));
    }
    return {
      entries,
      pools: entries.filter(isPool),
      frameworks,
      objects,
      usesPools: usesPools(text),
      hasPeers: hasPeers(text),
      workloads: workloadsOn(file, settings),
    };
  }

  private async pause(): Promise<void> {
    if (performance.now() - this.sliceStart < sliceMilliseconds) return;
    await nextTurn();
    this.sliceStart = performance.now();
  }
}

function workloadsOn(file: string, settings: Settings): () => readonly ScopeEntry[] {
  let workloads: readonly ScopeEntry[] | undefined;
  return () => {
    if (workloads === undefined) {
      const { documents } = new Manifest(file, savedText(file), settings);
      workloads = entriesOf(documents).filter(isWorkload);
    }
    return workloads;
  };
}
