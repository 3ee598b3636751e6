import { EventEmitter, once } from 'node:events';

/** Lets tasks wait until some state is as they need it. Whoever changes the state announces it. */
export class Changes {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  announce(): void {
    this.emitter.emit('change');
  }

  /** Gives the function that ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.emitter.on('change', listener);
    return () => this.emitter.off('change', listener);
  }

  /** Rejects if the signal aborts first. */
  async until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    while (!condition()) await once(this.emitter, 'change', { signal });
  }
}
