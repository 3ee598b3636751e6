import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { isRunning, kill, killAtExit, type Outcome, type RunOptions } from './process.js';

const endOfRun = randomUUID();

/** A process that runs a Node program many times, one run after another: see `resident.cjs`. */
export class Resident {
  private readonly child: ChildProcess;

  constructor(program: string, nodeFlags: string[] = []) {
    this.child = fork(new URL('resident.cjs', import.meta.url), [program, endOfRun], {
      execArgv: nodeFlags,
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    killAtExit(this.child);
  }

  get canRunAgain(): boolean {
    return isRunning(this.child);
  }

  stop(): Promise<void> {
    return kill(this.child);
  }

  async run(args: readonly string[], { input = '', cwd, env }: RunOptions): Promise<Outcome> {
    const { child } = this;
    const variables = Object.entries({ ...process.env, ...env }).filter(([, v]) => v !== undefined);
    child.send({ args, cwd, input, env: Object.fromEntries(variables) });
    const [[stdout, status], [stderr]] = await Promise.all([
      outputOf(child.stdout!, '\n'),
      outputOf(child.stderr!, ''),
    ]);
    if (status === undefined) {
      // The program has ended the process itself, or has crashed.
      if (isRunning(child)) await once(child, 'exit');
      return { status: child.exitCode, stdout, stderr };
    }
    return { status: Number(status), stdout, stderr };
  }
}

/** What a run writes before the mark of its end, and after it. */
function outputOf(stream: Readable, lastText: string): Promise<[string, string?]> {
  return new Promise((resolve) => {
    let text = '';
    const finish = () => {
      stream.off('data', read).off('end', finish);
      resolve(text.split(endOfRun) as [string, string?]);
    };
    const read = (chunk: string) => {
      text += chunk;
      if (text.slice(-100).includes(endOfRun) && text.endsWith(lastText)) finish();
    };
    stream.setEncoding('utf8').on('data', read).on('end', finish);
  });
}
