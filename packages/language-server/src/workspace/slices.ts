import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long background work goes on before it lets the server answer. */
const sliceMilliseconds = 2;

/** Runs the steps of some work, until they end or it is no longer wanted. */
export async function inSlices(work: Iterator<unknown>, isWanted = () => true): Promise<void> {
  while (isWanted()) {
    const end = performance.now() + sliceMilliseconds;
    while (performance.now() < end) if (work.next().done) return;
    await nextTurn();
  }
}
