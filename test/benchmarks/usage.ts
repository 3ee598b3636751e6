import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../harness/process.js';
import { median } from './rows.js';

export interface Job {
  readonly command: readonly string[];
  /** What the output must say, so that a run that did not do the work is never timed. */
  readonly expected: RegExp;
}

export interface Times {
  readonly wall: number;
  readonly cpu: number;
}

/** The median seconds of each job. They take turns, so that a slow spell falls on all alike. */
export async function timeInTurns<K extends string>(
  jobs: Record<K, Job>,
  rounds: number,
): Promise<Record<K, Times>> {
  const named = Object.entries<Job>(jobs).map(([name, job]) => ({
    name,
    job,
    runs: [] as Times[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { job, runs } of named) runs.push(await time(job));
  }
  const medians = named.map(({ name, runs }) => [
    name,
    { wall: median(runs.map(({ wall }) => wall)), cpu: median(runs.map(({ cpu }) => cpu)) },
  ]);
  return Object.fromEntries(medians) as Record<K, Times>;
}

/** Node cannot tell a child's CPU time, and bash can. */
async function time({ command, expected }: Job): Promise<Times> {
  const env = { TIMEFORMAT: '%R %U %S', LC_ALL: 'C' };
  const { stdout, stderr } = await run('bash', ['-c', 'time "$@" 2>&1', 'bash', ...command], {
    env,
  });
  if (!expected.test(stdout)) {
    throw new Error(`${command.join(' ')} gave the wrong answer:\n${stdout.slice(-2000)}`);
  }
  const [wall, user, system] = stderr.trim().split(' ').map(Number);
  return { wall, cpu: user + system };
}

/** The most resident memory that a Node program had, in MiB. */
export async function peakMemory({ command }: Job, scratch: string): Promise<number> {
  const hook = join(scratch, 'peak-memory.cjs');
  writeFileSync(hook, "process.on('exit', () => console.error(process.resourceUsage().maxRSS));");
  const [node, ...args] = command;
  const { stderr } = await run(node, ['--require', hook, ...args]);
  return Number(stderr.trim().split('\n').at(-1)) / 1024;
}
