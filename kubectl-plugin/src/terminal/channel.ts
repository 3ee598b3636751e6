import { fstatSync, writeSync } from 'node:fs';

/**
 * Stdout or stderr. It writes to a pipe or a file itself, because loading Node's streams would take
 * a tenth of a short run.
 */
export class Channel {
  /** Whatever is written after an error is dropped. */
  error: NodeJS.ErrnoException | undefined;
  private readonly listeners: ((error: NodeJS.ErrnoException) => void)[] = [];
  private stream: NodeJS.WriteStream | undefined;
  private isExamined = false;

  constructor(private readonly name: 'stdout' | 'stderr') {}

  get isTerminal(): boolean {
    return this.neededStream()?.isTTY === true && process.env.TERM !== 'dumb';
  }

  get columns(): number {
    const columns = this.neededStream()?.columns ?? 0;
    return columns > 0 ? columns : 80;
  }

  onError(listener: (error: NodeJS.ErrnoException) => void): void {
    this.listeners.push(listener);
  }

  /** Awaiting it keeps a slow reader from filling memory. */
  async write(data: string | Uint8Array): Promise<void> {
    const rest = this.neededStream() ? data : this.writeAtOnce(Buffer.from(data));
    if (rest.length === 0 || this.error !== undefined) return;
    await new Promise((resolve) => this.openStream().write(rest, resolve));
  }

  /** Gives what is left for the stream, which can wait for a full pipe that does not block. */
  private writeAtOnce(bytes: Uint8Array): Uint8Array {
    let written = 0;
    try {
      while (written < bytes.length && this.error === undefined) {
        written += writeSync(this.descriptor, bytes, written);
      }
    } catch (error) {
      const failure = error as NodeJS.ErrnoException;
      if (failure.code !== 'EAGAIN') this.fail(failure);
    }
    return bytes.subarray(written);
  }

  private get descriptor(): number {
    return this.name === 'stdout' ? 1 : 2;
  }

  private neededStream(): NodeJS.WriteStream | undefined {
    if (!this.isExamined && fstatSync(this.descriptor).isCharacterDevice()) this.openStream();
    this.isExamined = true;
    return this.stream;
  }

  private openStream(): NodeJS.WriteStream {
    return (this.stream ??= process[this.name].on('error', (error: Error) => this.fail(error)));
  }

  private fail(error: NodeJS.ErrnoException): void {
    if (this.error !== undefined) return;
    this.error = error;
    for (const listener of this.listeners) listener(error);
  }
}

export const stdout = new Channel('stdout');
export const stderr = new Channel('stderr');
