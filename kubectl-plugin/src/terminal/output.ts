import { sanitize, sanitizeLines, UserError } from '@yurt-toolkit/core/model';
import { coloursFor } from './colours.js';
import { stderr, stdout } from './streams.js';

const closed = new Set<NodeJS.WriteStream>();
let statusLines = 0;

/**
 * Fires when the reader of stdout has gone, as `head` does. Further output is dropped and the
 * command runs on to its true exit status, so only one that would never end has to listen.
 */
export function whenOutputCloses(): AbortSignal {
  if (closed.has(stdout)) return AbortSignal.abort();
  const closing = new AbortController();
  stdout.once('error', () => closing.abort());
  return closing.signal;
}

export function watchOutput(onFailure: (error: UserError) => void): void {
  for (const stream of [stdout, stderr]) stream.on('error', () => closed.add(stream));
  stdout.once('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE' || code === 'ECONNRESET') return;
    onFailure(new UserError(`Cannot write the output: ${message}.`));
  });
}

/** Replaces what it last showed, which has no line end. Empty text erases it. */
export function showStatusLine(text: string): void {
  // What has scrolled off the screen, or has wrapped, could not be erased.
  const lines = text === '' ? [] : text.split('\n').slice(0, stderr.rows || undefined);
  const erasure = statusLines > 1 ? `\u001b[${statusLines - 1}A\r\u001b[J` : '\r\u001b[K';
  const shown = lines.length > 1 ? `\u001b[?7l${lines.join('\n')}\u001b[?7h` : lines.join('');
  if (statusLines + lines.length > 0) stderr.write(erasure + shown);
  statusLines = lines.length;
}

/** Writes a result as it is. Awaiting it keeps a slow reader from filling memory. */
export async function print(
  data: string | Uint8Array,
  stream: NodeJS.WriteStream = stdout,
): Promise<void> {
  if (data.length === 0 || closed.has(stream)) return;
  showStatusLine('');
  await new Promise((resolve) => stream.write(data, resolve));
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
