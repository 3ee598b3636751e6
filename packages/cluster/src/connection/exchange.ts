/**
 * The life of one request, retries included, which ends early when a signal says so.
 * `AbortSignal.any` would do, but on Node 20 it leaks an entry per call in a long-lived signal.
 */
export class Exchange {
  isAborted = false;
  private readonly controller = new AbortController();
  private cancel: ((reason: Error) => void) | undefined;
  private readonly sources: readonly AbortSignal[];
  private timer: NodeJS.Timeout | undefined;

  constructor(...sources: readonly (AbortSignal | undefined)[]) {
    this.sources = sources.filter((source) => source !== undefined);
    for (const source of this.sources) source.addEventListener('abort', this.forward);
    this.forward();
  }

  /** Node makes it on first use, at a cost that a request which goes well should not have. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** Says how to end the step that is now under way. */
  onAbort(cancel: (reason: Error) => void): void {
    this.cancel = cancel;
    if (this.isAborted) cancel(this.signal.reason as Error);
  }

  /** Fails the exchange after a time, unless this is called again before. 0 means never. */
  failAfter(milliseconds: number, fail?: () => Error): void {
    clearTimeout(this.timer);
    if (milliseconds <= 0) return;
    this.timer = setTimeout(() => this.abort(fail?.()), milliseconds);
  }

  /** Stops waiting for work that cannot be cancelled itself. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.onAbort(reject);
      work.then(resolve, reject);
    });
  }

  end(): void {
    clearTimeout(this.timer);
    for (const source of this.sources) source.removeEventListener('abort', this.forward);
  }

  private readonly forward = (): void => {
    const aborted = this.sources.find((source) => source.aborted);
    if (aborted) this.abort(aborted.reason);
  };

  private abort(reason: unknown): void {
    this.isAborted = true;
    this.controller.abort(reason);
    this.cancel?.(this.signal.reason as Error);
  }
}
