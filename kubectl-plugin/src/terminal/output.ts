import { sanitize, sanitizeLines, UserError } from '@yurt-toolkit/core/model';
import { type Channel, stderr, stdout } from './channel.js';
import { coloursFor } from './colours.js';

let hasStatusLine = false;

/**
 * Fires when the reader of stdout has gone, as `head` does. Further output is dropped and the
 * command runs on to its true exit status, so only one that would never end has to listen.
 */
export function whenOutputCloses(): AbortSignal {
  const closing = new AbortController();
  if (stdout.error !== undefined) closing.abort();
  stdout.onError(() => closing.abort());
  return closing.signal;
}

export function watchOutput(onFailure: (error: UserError) => void): void {
  stdout.onError(({ code, message }) => {
    if (code === 'EPIPE' || code === 'ECONNRESET') return;
    onFailure(new UserError(`Cannot write the output: ${message}.`));
  });
}

/** Replaces the terminal's last line, which has no line end. Empty text erases it. */
export function showStatusLine(text: string): void {
  if (hasStatusLine || text !== '') void stderr.write(`\r\u001b[K${text}`);
  hasStatusLine = text !== '';
}

/** Writes a result as it is. Awaiting it keeps a slow reader from filling memory. */
export async function print(data: string | Uint8Array, channel: Channel = stdout): Promise<void> {
  if (data.length === 0) return;
  showStatusLine('');
  await channel.write(data);
}

/** Writes a line about the run to stderr. Users' text in it is sanitized. */
export function printNote(message: string): void {
  printLabelled('', message);
}

export function printWarning(message: string): void {
  const { bold, yellow } = coloursFor(stderr);
  printLabelled(`${bold(yellow('warning:'))} `, message);
}

export function printError(message: string): void {
  const { bold, red } = coloursFor(stderr);
  printLabelled(`${bold(red('error:'))} `, message);
}

function printLabelled(label: string, message: string): void {
  // In GitHub Actions a line that starts with "::" is a command, and a file's name can hold one.
  const lines = sanitizeLines(message).replaceAll(/\n(?=[^\S\n]*::)/g, sanitize);
  void print(`${label}${lines}\n`, stderr);
}
