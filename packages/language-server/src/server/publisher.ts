import type { Diagnostic } from 'vscode-languageserver';
import { inSlices } from '../workspace/slices.js';

/** Files other than the one being typed in wait for a pause this long. */
const pauseMilliseconds = 120;

export interface PublisherHost {
  /** Called at the start of each round. */
  openFiles(): string[];
  /** The other files that can have diagnostics. */
  closedFiles(): string[];
  /** Does the slow part of `diagnose` in small steps. */
  prepare(file: string): Iterable<unknown>;
  diagnose(file: string): Diagnostic[];
  /** Gives those of the files that the findings of others have marked, or no longer mark. */
  settleCauses(files: ReadonlySet<string>): string[];
  send(file: string, diagnostics: Diagnostic[]): void;
  /** Called after a file that was edited, and after all open files. */
  published(edited?: string): void;
  /** Called after all files. */
  finished(): void;
  failed(error: unknown): void;
}

/**
 * Decides when to diagnose: an edited file at once, and after a pause the open files and then all
 * others. Those are sent only if they differ, and any change starts the round again.
 */
export class Publisher {
  /** Whether a round has ended since the last change. */
  isFinished = false;
  private readonly edited = new Set<string>();
  private readonly sent = new Map<string, string>();
  private editTimer: NodeJS.Timeout | undefined;
  private refreshTimer: NodeJS.Timeout | undefined;
  private restUntil = 0;
  private changes = 0;
  private running = false;

  constructor(private readonly host: PublisherHost) {}

  /** Nothing is sent before this, so that no diagnostic is based on settings yet to arrive. */
  start(): void {
    this.running = true;
    this.publishEdited();
    this.anythingChanged();
  }

  stop(): void {
    this.running = false;
  }

  fileEdited(file: string): void {
    this.edited.add(file);
    const rest = Math.max(0, this.restUntil - performance.now());
    this.editTimer ??= setTimeout(() => this.publishEdited(), rest);
  }

  /** Its diagnostics stay until the next round, which gives those of the saved file. */
  fileClosed(file: string): void {
    this.edited.delete(file);
  }

  anythingChanged(): void {
    const changes = ++this.changes;
    this.isFinished = false;
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => {
      const isWanted = (): boolean => this.running && this.changes === changes;
      inSlices(this.round(), isWanted).catch((error: unknown) => this.host.failed(error));
    }, pauseMilliseconds);
  }

  /** Resting for as long as the work took lets a burst of edits, and requests, go first. */
  private publishEdited(): void {
    this.editTimer = undefined;
    if (!this.running) return;
    const start = performance.now();
    for (const file of this.edited) {
      try {
        this.send(file, this.host.diagnose(file), true);
      } catch (error) {
        this.host.failed(error);
      }
      this.host.published(file);
    }
    this.edited.clear();
    const end = performance.now();
    this.restUntil = end + Math.min(end - start, pauseMilliseconds);
  }

  private *round(): Generator {
    const { host } = this;
    const open = host.openFiles();
    for (const file of open) yield* this.publish(file);
    const closed = host.closedFiles();
    const all = new Set([...open, ...closed]);
    for (const file of host.settleCauses(all)) yield* this.publish(file);
    host.published();
    for (const file of this.sent.keys()) if (!all.has(file)) this.send(file, []);
    for (const file of closed) yield* this.publish(file);
    for (const file of host.settleCauses(all)) yield* this.publish(file);
    this.isFinished = true;
    host.finished();
  }

  private *publish(file: string): Generator {
    try {
      yield* this.host.prepare(file);
      this.send(file, this.host.diagnose(file));
    } catch (error) {
      this.host.failed(error);
    }
    yield;
  }

  private send(file: string, diagnostics: Diagnostic[], always = false): void {
    const digest = JSON.stringify(diagnostics);
    if (always || digest !== (this.sent.get(file) ?? '[]')) this.host.send(file, diagnostics);
    if (diagnostics.length > 0) this.sent.set(file, digest);
    else this.sent.delete(file);
  }
}
