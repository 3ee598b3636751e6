import { setTimeout as sleep } from 'node:timers/promises';

const firstDelay = 200;

/** Milliseconds to wait after some failures in a row: doubling, with jitter, up to `longest`. */
export function backoff(failures: number, longest: number): number {
  return Math.min(firstDelay * 2 ** (failures - 1), longest) * (0.75 + Math.random() / 4);
}

/** Waits, and like every request rejects with the signal's own reason. */
export async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  try {
    await sleep(milliseconds, undefined, { signal });
  } finally {
    signal?.throwIfAborted();
  }
}
