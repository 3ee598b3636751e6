import { UserError } from '@yurt-toolkit/core/model';
import { coloursFor } from './colours.js';
import { harmlessLines } from './harmless.js';

const closing = new AbortController();
let hasStatusLine = false;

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

/** Replaces the terminal's last line, which has no line end. Empty text erases it. */
export function showStatusLine(text: string): void {
  if (hasStatusLine || text !== '') process.stderr.write(`\r\u001b[K${text}`);
  hasStatusLine = text !== '';
}

/** Writes a result as it is. Awaiting it keeps a slow reader from filling memory. */
export async function print(
  data: string | Uint8Array,
  stream: NodeJS.WriteStream = process.stdout,
): Promise<void> {
  if (data.length === 0 || (stream === process.stdout && outputClosed.aborted)) return;
  showStatusLine('');
  await new Promise((resolve) => stream.write(data, resolve));
}

/** Writes a line about the run to stderr. Users' text in it is made harmless. */
export function printNote(message: string): void {
  printLabelled('', message);
}

export function printWarning(message: string): void {
  const { bold, yellow } = coloursFor(process.stderr);
  printLabelled(`${bold(yellow('warning:'))} `, message);
}

export function printError(message: string): void {
  const { bold, red } = coloursFor(process.stderr);
  printLabelled(`${bold(red('error:'))} `, message);
}

function printLabelled(label: string, message: string): void {
  void print(`${label}${harmlessLines(message)}\n`, process.stderr);
}
