import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Diagnostic } from 'vscode-languageserver';

/** Files other than the one being typed in wait for a pause this long. */
const pauseMilliseconds = 120;

export interface PublisherHost {
  /** The files that can have diagnostics. */
  files(): Iterable<string>;
  /** Undefined while the file waits for a build. Its diagnostics then stay as they are. */
  diagnose(file: string): Diagnostic[] | undefined;
  send(file: string, diagnostics: Diagnostic[]): void;
  /** Called after a file that was edited, and after all files. */
  published(edited?: string): void;
  failed(error: unknown): void;
}

/** Decides when to diagnose: an edited file at once, and the others after a pause, if they differ. */
export class Publisher {
  private readonly edited = new Set<string>();
  /** Edited files that are still owed their diagnostics. */
  private readonly held = new Set<string>();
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

  fileClosed(file: string): void {
    this.edited.delete(file);
    this.held.delete(file);
    this.sent.delete(file);
  }

  anythingChanged(): void {
    this.changes++;
    for (const file of this.held) this.fileEdited(file);
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => void this.refresh(), pauseMilliseconds);
  }

  /** Resting for as long as the work took lets a burst of edits, and requests, go first. */
  private publishEdited(): void {
    this.editTimer = undefined;
    if (!this.running) return;
    const start = performance.now();
    for (const file of this.edited) {
      this.held.add(file);
      this.publish(file);
      if (!this.held.has(file)) this.host.published(file);
    }
    this.edited.clear();
    const end = performance.now();
    this.restUntil = end + Math.min(end - start, pauseMilliseconds);
  }

  private async refresh(): Promise<void> {
    const { changes } = this;
    for (const file of new Set([...this.host.files(), ...this.sent.keys()])) {
      if (!this.running || this.changes !== changes) return;
      this.publish(file);
      await nextTurn();
    }
    if (this.running) this.host.published();
  }

  private publish(file: string): void {
    try {
      const diagnostics = this.host.diagnose(file);
      if (diagnostics === undefined) return;
      const isOwed = this.held.delete(file);
      const digest = JSON.stringify(diagnostics);
      if (isOwed || digest !== (this.sent.get(file) ?? '[]')) this.host.send(file, diagnostics);
      if (diagnostics.length > 0) this.sent.set(file, digest);
      else this.sent.delete(file);
    } catch (error) {
      this.held.delete(file);
      this.host.failed(error);
    }
  }
}
