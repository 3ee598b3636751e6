/**
 * The life of one request, retries included, which ends early when a signal says so.
 * `AbortSignal.any` would do, but on Node 20 it leaks an entry per call in a long-lived signal.
 */
export class Exchange {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private readonly sources: readonly AbortSignal[];
  private timer: NodeJS.Timeout | undefined;

  constructor(...sources: readonly (AbortSignal | undefined)[]) {
    this.sources = sources.filter((source) => source !== undefined);
    for (const source of this.sources) source.addEventListener('abort', this.forward);
    this.forward();
  }

  /** Fails the exchange after a time, unless this is called again before. 0 means never. */
  failAfter(milliseconds: number, fail?: () => Error): void {
    clearTimeout(this.timer);
    if (milliseconds <= 0) return;
    this.timer = setTimeout(() => this.controller.abort(fail?.()), milliseconds);
  }

  /** Stops waiting for work that cannot be cancelled itself. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.signal.addEventListener('abort', () => reject(this.signal.reason as Error));
      work.then(resolve, reject);
    });
  }

  end(): void {
    clearTimeout(this.timer);
    for (const source of this.sources) source.removeEventListener('abort', this.forward);
  }

  private readonly forward = (): void => {
    const aborted = this.sources.find((source) => source.aborted);
    if (aborted) this.controller.abort(aborted.reason);
  };
}
