import { once, setMaxListeners } from 'node:events';

/** Background tasks that end together, and no later than their parent. */
export class Lifetime {
  private readonly controller = new AbortController();
  private readonly tasks = new Set<Promise<void>>();
  private readonly abort = (): void => this.controller.abort();
  readonly signal: AbortSignal = this.controller.signal;
  readonly aborted: Promise<unknown> = once(this.signal, 'abort');

  constructor(
    private readonly parent: AbortSignal | undefined,
    private readonly onFailure: (error: unknown) => void,
  ) {
    setMaxListeners(0, this.signal);
    if (parent?.aborted) this.abort();
    else parent?.addEventListener('abort', this.abort);
  }

  /** Keeps a task until it settles. Once the lifetime is over, a rejection is how tasks end. */
  adopt(task: Promise<unknown>): void {
    const tracked = task
      .catch((error: unknown) => {
        if (!this.signal.aborted) this.onFailure(error);
      })
      .then(() => {
        this.tasks.delete(tracked);
      });
    this.tasks.add(tracked);
  }

  /** Aborts the signal at once, and waits for every task. */
  async end(): Promise<void> {
    this.abort();
    this.parent?.removeEventListener('abort', this.abort);
    while (this.tasks.size > 0) await Promise.all(this.tasks);
  }
}
