import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';

/** Node's flags for a server that lives for a test or a few. Benchmarks get none. */
export const shortLived = process.env.VITEST
  ? ['--require', fileURLToPath(new URL('unoptimised.cjs', import.meta.url))]
  : [];

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  input?: string | Buffer;
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Milliseconds after which the program is killed, and its status is null. */
  timeout?: number;
}

/** Runs a program to its end. A failing status is an outcome to assert on, not an exception. */
export async function run(
  program: string,
  args: readonly string[],
  { input, cwd, env, timeout }: RunOptions = {},
): Promise<Outcome> {
  const child = spawn(program, args, { cwd, timeout, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  // A program may exit without reading its input.
  child.stdin.on('error', () => undefined).end(input);
  const [status] = (await once(child, 'close')) as [number | null];
  return { status, ...output };
}

export function isRunning(child: ChildProcess | undefined): child is ChildProcess {
  return child !== undefined && child.exitCode === null && child.signalCode === null;
}

export async function kill(child: ChildProcess | undefined): Promise<void> {
  if (!isRunning(child)) return;
  const exited = once(child, 'exit');
  child.kill('SIGKILL');
  await exited;
}

const lastActions: (() => void)[] = [];

function runLastActions(): void {
  while (lastActions.length > 0) lastActions.pop()!();
}

/** Acts when this process ends. The action that was added last comes first. */
export function atExit(action: () => void): void {
  lastActions.push(action);
}

process.once('exit', runLastActions);
// Vitest ends its workers with a signal, which fires no `exit`.
if (process.env.VITEST) {
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.once(signal, () => {
      runLastActions();
      process.kill(process.pid, signal);
    });
  }
}

export function killAtExit(child: ChildProcess): void {
  atExit(() => child.kill('SIGKILL'));
}

// Below the range from which systems assign ports, so that no other socket takes one by chance
// before its server listens, or while it restarts.
const ports = { first: 10_000, last: 32_000 };

export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(ports.first, ports.last);
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') continue;
      throw error;
    }
    await once(server.close(), 'close');
    return port;
  }
}
