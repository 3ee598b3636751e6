import { backoff, type ObjectKey } from '@yurt-toolkit/cluster';
import { Changes } from './changes.js';

const longestBackoffMilliseconds = 30_000;
const mostActivePerNamespace = 4;
export const mostActive = 32;

/**
 * Keys that await work. A key waits once however often it is added, and has one worker at a time.
 * Namespaces take turns, and none gets all the workers: its writes may hang in a webhook.
 */
export class WorkQueue {
  /** By namespace, in the order of their turns. */
  private readonly waiting = new Map<string, Set<string>>();
  private waitingCount = 0;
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
    return this.waitingCount + this.again.size;
  }

  add(key: string): void {
    const keys = this.waiting.get(namespaceOf(key)) ?? new Set();
    if (this.active.has(key)) {
      this.again.add(key);
    } else if (!keys.has(key)) {
      this.waiting.set(namespaceOf(key), keys.add(key));
      this.waitingCount++;
      this.changes.announce();
    }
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
      await this.changes.until(() => this.next() !== undefined, this.signal);
      const key = this.next();
      if (key === undefined) continue;
      this.activate(key);
      return key;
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
    this.changes.announce();
  }

  private next(): string | undefined {
    if (this.active.size >= mostActive) return undefined;
    const busy = [...this.active].map(namespaceOf);
    for (const [namespace, [first]] of this.waiting) {
      if (busy.filter((each) => each === namespace).length < mostActivePerNamespace) return first;
    }
    return undefined;
  }

  private activate(key: string): void {
    const namespace = namespaceOf(key);
    const keys = this.waiting.get(namespace);
    keys?.delete(key);
    this.waiting.delete(namespace);
    if (keys?.size) this.waiting.set(namespace, keys);
    this.waitingCount--;
    this.active.add(key);
  }
}

/** A key with no namespace shares its turn with no other. */
function namespaceOf(key: string): string {
  return parseKey(key).namespace ?? key;
}

/** The reverse of `keyText`. */
export function parseKey(text: string): ObjectKey {
  const slash = text.indexOf('/');
  if (slash < 0) return { name: text };
  return { namespace: text.slice(0, slash), name: text.slice(slash + 1) };
}
