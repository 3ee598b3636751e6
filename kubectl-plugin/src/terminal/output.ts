import { UserError } from '@yurt-toolkit/core/model';
import { coloursFor } from './colours.js';
import { harmlessLines } from './harmless.js';

const closing = new AbortController();

/**
 * Fires when the reader of stdout has gone, as `head` does. Further output is dropped and the
 * command runs on to its true exit status, so only one that would never end has to listen.
 */
export const outputClosed: AbortSignal = closing.signal;

export function watchOutput(onFailure: (error: UserError) => void): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    closing.abort();
    if (error.code === 'EPIPE' || error.code === 'ECONNRESET') return;
    onFailure(new UserError(`Cannot write the output: ${error.message}.`));
  });
  process.stderr.on('error', () => undefined);
}

/** Writes a result to stdout as it is. Awaiting it keeps a slow reader from filling memory. */
export async function print(data: string | Uint8Array): Promise<void> {
  if (data.length === 0 || outputClosed.aborted) return;
  await new Promise((resolve) => process.stdout.write(data, resolve));
}

/** Writes a line about the run to stderr. Users' text in it is made harmless. */
export function printNote(message: string): void {
  process.stderr.write(`${harmlessLines(message)}\n`);
}

export function printWarning(message: string): void {
  const { bold, yellow } = coloursFor(process.stderr);
  process.stderr.write(`${bold(yellow('warning:'))} ${harmlessLines(message)}\n`);
}

export function printError(message: string): void {
  const { bold, red } = coloursFor(process.stderr);
  process.stderr.write(`${bold(red('error:'))} ${harmlessLines(message)}\n`);
}
