import { backoff } from '@yurt-toolkit/cluster';
import { Changes } from './changes.js';

const longestBackoffMilliseconds = 30_000;

/** Keys that await work. A key waits once however often it is added, and has one worker at a time. */
export class WorkQueue {
  private readonly waiting = new Set<string>();
  private readonly active = new Set<string>();
  /** Added while active: their worker may have read the state before the change. */
  private readonly again = new Set<string>();
  private readonly failures = new Map<string, number>();
  private readonly delayed = new Map<string, { timer: NodeJS.Timeout; due: number }>();
  private readonly changes = new Changes();

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => {
      for (const { timer } of this.delayed.values()) clearTimeout(timer);
    });
  }

  get depth(): number {
    return this.waiting.size + this.again.size;
  }

  add(key: string): void {
    (this.active.has(key) ? this.again : this.waiting).add(key);
    this.changes.announce();
  }

  /** Of several delays for one key, the one that ends first counts. */
  addAfter(key: string, milliseconds: number): void {
    const due = performance.now() + milliseconds;
    const earlier = this.delayed.get(key);
    if (this.signal.aborted || (earlier && earlier.due <= due)) return;
    clearTimeout(earlier?.timer);
    const timer = setTimeout(() => {
      this.delayed.delete(key);
      this.add(key);
    }, milliseconds);
    this.delayed.set(key, { timer, due });
  }

  /** Waits for a key, which the caller must hand back with `finish`. Rejects once aborted. */
  async take(): Promise<string> {
    for (;;) {
      await this.changes.until(() => this.waiting.size > 0, this.signal);
      for (const key of this.waiting) {
        this.waiting.delete(key);
        this.active.add(key);
        return key;
      }
    }
  }

  /** A key that failed comes back later, and twice as late after each further failure. */
  finish(key: string, outcome: 'succeeded' | 'failed'): void {
    this.active.delete(key);
    if (outcome === 'failed') {
      const failures = (this.failures.get(key) ?? 0) + 1;
      this.failures.set(key, failures);
      this.addAfter(key, backoff(failures, longestBackoffMilliseconds));
    } else {
      this.failures.delete(key);
    }
    if (this.again.delete(key)) this.add(key);
  }
}
