import { setTimeout as sleep } from 'node:timers/promises';

const patienceMilliseconds = 240_000;

/** Waits for a condition where `expect.poll` cannot: in hooks, benchmarks and the playground. */
export async function until(what: string, condition: () => unknown): Promise<void> {
  const deadline = Date.now() + patienceMilliseconds;
  for (let pause = 10; !(await condition()); pause = Math.min(pause * 1.5, 200)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(pause);
  }
}
